# Weights for simulated personas. Sex and age are those of a proportional sample of Nemotron's.
sex: {男: 47.8, 女: 52.2}
age: {"20": 13.7, "30": 13.4, "40": 17.2, "50": 15.5, "60": 14.5, "70": 15.0, "80": 10.6}
# These two are rough, model-written assumptions, not statistics.
marital_status: {未婚: 27, 既婚: 12, 既婚 (子供あり): 45, 離別: 2, 離別 (子供あり): 5, 死別: 2, 死別 (子供あり): 7}
region: {北海道地方: 4, 東北地方: 7, 関東地方: 35, 中部地方: 17, 近畿地方: 17, 中国地方: 6, 四国地方: 3, 九州地方: 11}
