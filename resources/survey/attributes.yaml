# How a persona's columns become the attributes that the model is told.
sex: {男: 男性, 女: 女性}
marital: {既婚: 既婚, 未婚: 未婚, 離別: 未婚, 死別: 未婚}  # Only people who are married now count as 既婚.
region:
  北海道地方: 北海道・東北
  東北地方: 北海道・東北
  関東地方: 関東
  中部地方: 中部・近畿
  近畿地方: 中部・近畿
  中国地方: 中国・四国
  四国地方: 中国・四国
  九州地方: 九州
age:
  - {start: 0, label: 20代以下}
  - {start: 30, label: 30代}
  - {start: 40, label: 40代}
  - {start: 50, label: 50代}
  - {start: 60, label: 60代}
  - {start: 70, label: 70代}
  - {start: 80, label: 80代以上}
income:  # The amounts are in 万円.
  - {start: 0, label: 300万円以下}
  - {start: 300, label: 300万円超600万円以下}
  - {start: 600, label: 600万円超}
