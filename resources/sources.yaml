# Every data set. A file at DATA_DIR/NAME/FILE is used as it is. Any other file listed here is
# downloaded from `url` into CACHE_DIR/downloads and checked against its SHA-256.
# A source without an `origin` is shown as the user's own.

# ---- Needs a licence or a person

npcmj:
  credit: NINJAL Parsed Corpus of Modern Japanese, National Institute for Japanese Language and Linguistics
  licence: NINJAL's terms
  origin: people
  licensed: true
  how_to_get: >-
    Get NPCMJ from https://npcmj.ninjal.ac.jp and put the zip, or its .psd files, in that folder.
    For an open treebank instead, set style.treebank to keyaki.

bccwj-eyetrack:
  credit: BCCWJ-EyeTrack (Asahara, NINJAL)
  version: f6a7e606fbd5ac1b063dd3e1a3d154dad0b20b95
  licence: CC BY-NC-SA 3.0; its text needs a BCCWJ licence
  origin: people
  licensed: true
  url: https://raw.githubusercontent.com/masayu-a/BCCWJ-EyeTrack/f6a7e606fbd5ac1b063dd3e1a3d154dad0b20b95/{file}
  # We have no checksums for the CSV files. The commit pins them, and their length is checked.
  files:
    fpt.csv: null
    fpt.tbl: 87244f6d983c9bea91054f87e9c617f49f7987386a0722a96f55c498b143d0b3
    total.csv: null
    total.tbl: 916570abc10a82f7ce3179097ad7254d27f83d6f3ee96757f0eb9a7bb830cc86
  how_to_get: >-
    The release of BCCWJ-EyeTrack masks its text, which needs a BCCWJ licence from NINJAL.
    Fill in a copy of text.xlsx from the run's reading/tasks folder, and save it at this path.

bccwj:
  credit: Balanced Corpus of Contemporary Written Japanese (Maekawa et al. 2014), NINJAL
  licence: NINJAL's paid licence
  origin: people
  licensed: true
  how_to_get: >-
    BCCWJ needs a licence from NINJAL. Unpack its short-unit TSV files (.txt, UTF-8) into that folder.
    For an open reference corpus instead, list keyaki in negation.datasets.

bccwj-neg:
  credit: BCCWJ-NEG (松吉 2014)
  licence: needs a BCCWJ licence
  origin: people
  licensed: true
  how_to_get: >-
    Save BCCWJ-NEG's sentences and cues there as JSON Lines, as docs/negation.md describes.
    To train on the rule detector's labels instead, set negation.bert.rule_labels.

negation-sheets:
  credit: your reviewer and annotators
  licence: yours
  how_to_get: >-
    Fill in a copy of that sheet from the run's negation/tasks folder, and save it at this path.
    With the annotators' sheets, save a copy of the data set's key.jsonl.

misuse-labels:
  credit: your labellers
  licence: yours
  how_to_get: Fill in a copy of that sheet from the run's misuse/tasks folder, and save it at this path.

misuse-answers:
  credit: your respondents
  licence: yours
  how_to_get: >-
    Put the questionnaire in the run's misuse/tasks folder (answers.xlsx or yahoo.tsv) to people.
    Save their answers at this path, or as .csv or .tsv, and a copy of questions.jsonl beside them.

own-survey:
  credit: your respondents
  licence: yours
  how_to_get: Save your tables of questions and of answers there, as docs/survey.md describes.

# ---- Samples for the demo

sample-misuse-pairs:
  credit: model-written
  licence: MIT
  origin: model-written
  folder: resources/samples/misuse-pairs

sample-misuse-labels:
  credit: model-labelled
  licence: MIT
  origin: model-labelled
  folder: resources/samples/misuse-labels

sample-misuse-answers:
  credit: simulated by resources/samples/make.py
  licence: MIT
  origin: simulated
  folder: resources/samples/misuse-answers

sample-treebank:
  credit: drawn from a small model-written grammar by resources/samples/make.py
  licence: MIT
  origin: simulated
  folder: resources/samples/treebank

sample-reading:
  credit: model-written passages, with times simulated by resources/samples/make.py
  licence: MIT
  origin: simulated
  folder: resources/samples/reading

sample-negation-sheets:
  credit: model-written edits, and annotators simulated by resources/samples/make.py
  licence: MIT
  origin: simulated
  folder: resources/samples/negation-sheets
  how_to_get: >-
    That folder is for the demo's simulated sheets. For sheets of your own, set
    negation.importance.sheets to negation-sheets.

sample-benchmark:
  credit: model-written and model-labelled
  licence: MIT
  origin: model-written
  folder: resources/samples/benchmark
sample-contrast:
  credit: model-written and model-labelled
  licence: MIT
  origin: model-labelled
  folder: resources/samples/contrast
sample-survey:
  credit: model-written questions, with answers simulated by resources/samples/make.py
  licence: MIT
  origin: simulated
  folder: resources/samples/survey

# ---- Public

jwtd:
  credit: Japanese Wikipedia Typo Dataset (田中, 村脇, 河原 and 黒橋, Kyoto University); Wikipedia's contributors
  version: v2.0
  licence: CC BY-SA 3.0
  origin: people
  url: https://nlp.ist.i.kyoto-u.ac.jp/nl-resource/JWTD/{file}
  # As others report them. The server marks the file as gzip-encoded, so it can arrive as plain tar.
  files:
    jwtd_v2.0.tar.gz:
      - 2c6d864905adbac75a2c0181aa8796c81d3f86df41aa8bf79b37d47ee8ec5025
      - 57e1d06046f83324db8d8a9e9601957f5ff17c3f1409425c5da3c0167aa871a6

provo:
  credit: The Provo Corpus (Luke and Christianson 2018)
  licence: CC BY 4.0
  origin: people
  url: https://osf.io/download/a32be/
  # As others report it.
  files:
    Provo_Corpus-Eyetracking_Data.csv: 38aedcb29bc9171009916eb2bcc2375729f104a2a1005c64a563da94b611b9e7

bccwj-spr2:
  credit: 国立国語研究所(2021)『BCCWJ-SPR2』(Asahara)
  version: 1b8e996499fbfe9b4fb23ddbc8fde7a4e49eb27d
  licence: CC BY 4.0
  origin: people
  url: https://raw.githubusercontent.com/masayu-a/BCCWJ-SPR2/1b8e996499fbfe9b4fb23ddbc8fde7a4e49eb27d/data/{file}
  files:
    OW-unmasked.7z: 73606378748ba22345f5ab4638276bbb9fa5903297c5338ce3c03574b3185e2f

fukui:
  credit: The Fukui Prefecture tourism survey (福井県観光連盟), as code4fukui/fukui-kanko-survey publishes it
  version: cd309b430098c0c13c501eb61671cfeb7556d305
  licence: CC BY 4.0
  origin: people
  url: https://raw.githubusercontent.com/code4fukui/fukui-kanko-survey/cd309b430098c0c13c501eb61671cfeb7556d305/monthly/{file}
  files:
    202504.csv: a253857b8d9bc31cc65e8fcd07e697ad66c8af17f6dbbd0bf9cf7ea69cf23075
    202505.csv: 929106f5080b2e3dc7e2d78609f194a68fa5eabe6de456bbb2b75c2e35265a40
    202506.csv: fe0f490f4cea26055e72fa0435abacf5c8634d47989c48d3cda5beaa076e4ff0
    202507.csv: 7ddae9b1d418746c5ab2bc056e2de0b9442677dc62b06dd907eb83a21b80438c
    202508.csv: 8b77e91dd67226dc0df1fb240f640dba3e0739132efbcf5234e5ab01038b9cac
    202509.csv: 901dabb74b54a35763207d51578033a29df3edc5abfd138d7ea59626ba00ae65
    202510.csv: 91924a348212e55bad76322a6a421c8e411c4535bf2f40698d5fd9767a9d38d8
    202511.csv: 6e0ba632ffdeb81c42905cc92d9e1e944ce3c96f511393e84742ecc1d7b2e0c1
    202512.csv: c2c1dc7b156b8b13589dd08ed82af4c7bc873bc72e81cbc1ea643df7f93e0520
    202601.csv: 6a3b1a14c6cbc2cadcb1a5ed524ab243e735a9d15eaa3a6abedb845d9c029a60
    202602.csv: 63e7cd442900e2404be0f2af6383ab2f5e2573ed6865d1d143dcad30552e2466
    202603.csv: ec9ce608113251a11ecf7cf9639573b4a32a7bf0c6129e10c0dca758d4e1971d

jnli-neg:
  credit: JNLI-Neg (asahi-y/JNLI-Neg), which builds on JGLUE's JNLI
  version: cbd89b97da4981c2c64eef65747a87130787b343
  licence: CC BY-SA 4.0
  origin: people
  url: https://raw.githubusercontent.com/asahi-y/JNLI-Neg/cbd89b97da4981c2c64eef65747a87130787b343/data/jnli-neg-v1.1/{file}
  files:
    jnli-neg-valid-v1.1.jsonl: da5c18369face5a6e338b67732c9beeef4aefd0937f314e9249119e2d988ea03

jglue:
  credit: JGLUE (Kurihara, Kawahara and Shibata)
  version: v1.1.0
  licence: CC BY-SA 4.0
  origin: people
  url: https://raw.githubusercontent.com/yahoojapan/JGLUE/v1.1.0/datasets/{file}
  # The checksums of JNLI's and JSQuAD's train files are as others report them.
  files:
    jcommonsenseqa-v1.1/train-v1.1.json: 9b55fae5ecb3aedd6f8ce5bc09196c3b629864668ec6c18eee4d65c0aa48229e
    jcommonsenseqa-v1.1/valid-v1.1.json: 0d8d76f3bfa0d174866939882faccdd01fbc2bcd5a76c43748ba0c40a7b3b8d4
    jnli-v1.1/train-v1.1.json: c506354d1310807f7300cfa8ad49482c6359a84fe85eea8d5e667d90d338d1c4
    jnli-v1.1/valid-v1.1.json: 39a41d5a112cc6c5baafa7d2464e579843e904a4b7206a4e905517a257f6459c
    jsquad-v1.1/train-v1.1.json: 24a0233a5d2cc80571e499de487fe2188981126312f159fc90136db82f3584b5
    jsquad-v1.1/valid-v1.1.json: fb0a57a35281ff03bbe7f0e878cff5b577985fbe6fcb242e7e8ddb63d1c0ab11
    jsts-v1.1/train-v1.1.json: db6bd653270ac9786759920413a48973164d322998f34dd4ae32202af5e66969
    jsts-v1.1/valid-v1.1.json: 7c0bdcb381179f01096c635d058853d96da1e1248d23fe3f5c2beed5dc2d9b1a

jcola:
  credit: JCoLA (Someya, Sugimoto and Oseki)
  version: v1.0
  licence: CC BY-SA 4.0
  origin: people
  url: https://raw.githubusercontent.com/osekilab/JCoLA/736d9eef3af04bb17e4cf59adf01325973234ff9/data/jcola-v1.0/{file}
  files:
    in_domain_train-v1.0.json: c665f8a8b371b34c3c8947cde3670637cf0403ac7529ba8bb62370d07f008396
    in_domain_valid-v1.0.json: 677fb021886b6829d6a84e8ca9f62808f6bd479fa829439f49eac4f94f23658c
    out_of_domain_valid-v1.0.json: 029d60eb01a96ef333ffb247468bc3123f7a31a2668fa83757dd57af3ad50237

personas:
  credit: nvidia/Nemotron-Personas-Japan
  version: f1f37019d8497143c507b3deb547e65646de2ab7
  licence: CC BY 4.0
  origin: model-written
  url: https://huggingface.co/datasets/nvidia/Nemotron-Personas-Japan/resolve/f1f37019d8497143c507b3deb547e65646de2ab7/data/{file}
  # We have no checksums for these. The commit pins them, and their length is checked.
  files:
    train-00000-of-00008.parquet: null
    train-00001-of-00008.parquet: null
    train-00002-of-00008.parquet: null
    train-00003-of-00008.parquet: null
    train-00004-of-00008.parquet: null
    train-00005-of-00008.parquet: null
    train-00006-of-00008.parquet: null
    train-00007-of-00008.parquet: null

keyaki:
  credit: The Keyaki Treebank 1.1 (Butler, Yoshimoto, Hiyama, Horn, Nagasaki and Kubota 2018)
  version: 0750f5bb4ed8c87662355d803c84a738d438fd5d
  licence: Annotation CC BY 4.0. These 82 files' texts are public domain or Creative Commons, Wikipedia's CC BY-SA 3.0
  origin: people
  url: https://raw.githubusercontent.com/ajb129/KeyakiTreebank/0750f5bb4ed8c87662355d803c84a738d438fd5d/treebank/{file}
  files:
    aozora_Akutagawa-1922.psd: 17e00147ee079fc371a500dcfcf53c23b9a47dd7030d738497d64d851564f08c
    aozora_Chiri-1956.psd: caabfbaa3c2e68cbf5c5ab5f166e2d3b73c27f99c0f88113968bb1a45aa2df88
    aozora_Dazai-1-1940.psd: 346967935ae2d596187f827799dc7920a2d57ca49979d60c7d39913eaff348b2
    aozora_Dazai-2-1940.psd: efc9c9ea37a8da79fe0a3cb22e1fefb89ce9d752c9b71438ff0aec91ee41e0bb
    aozora_Edogawa-1929.psd: 53f507fae0a83650b6dead7e132fb1d51c60d27d7c87172fc75f8fca6b716fd6
    aozora_Harada-1960.psd: 53905047c98adf91149cfeec43e08002c6cdec4228ad5ce4fee313a1ca5c7105
    aozora_Joyce-1914.psd: 78ad4bdaf3e478ae1417340a22cf88e6926750ec966521961da4a5756a271770
    aozora_Kajii-1925.psd: 8887bd78ac2064f0571e8d56d416af0ab1bcf4915b46ba483c5b1adf6a13325f
    aozora_Kobayashi-1929.psd: ba0e7b68ed9949df5f0602f368809c9387cdfac55c7436890c30be7cf031d08b
    aozora_Kunieda-1925.psd: 23ac68e857673db0910266871f44a16f74edf1c81490ccb431bbe8eb9f25a527
    aozora_Kuroshima-1970.psd: c8fe84b802a31b9c00a584c34710679c678675bae60bd5ad0ec0b247db6cb623
    aozora_Miyazawa-1924.psd: ed3037b604625a21498d288bca48ad49fa246a4b2d21d50b9b22c39c5edeb6e9
    aozora_Miyazawa-1934.psd: a2d721679b4a8024f51ca62284ee52ecb94ee92f072f1c849b34214a2e79ff57
    aozora_Mori-1912.psd: 2706f8f6f12ae4dfefca56039a5c3c58f5f94bdb31ecf2642adbe32143f62c30
    aozora_Murou-1922.psd: 921997816df2893164685d9a79a792b396a52d6cdce80941253835a7fbffc8c2
    aozora_Nakaya-1900.psd: 9044ed29039f28b79d88735c122d790f899874794e5cfd8f401fd6c67d16fd85
    aozora_Natsume-1908.psd: 2a9c00ae27ab06c6750987437abadaf9d551db89287dc5834d033b1742d310e3
    aozora_Perrault-1950.psd: 718075aeb12edbba999b5c2652a3276faf10dab0005cd28db1c1c0783696949f
    aozora_Terada-1929.psd: 990552fd5bfa557bab818c1873f681cd8083a743180ce4ffa601a102d2620d62
    aozora_Togawa-1937.psd: 1f34b8ba9d73cf6ddce85316feb2ee8a9bb2673ca32d55a8e949ae6dae50cffe
    aozora_Yosano-1921.psd: c585df22dceddaa36720cd8166cd1d6e02296e4aa723b97cde6c3fe1b55a76fc
    bible_new.psd: 01243a224b7847272706f075db64e16b95b84baeb4daaac1dad61fac3f84ce25
    bible_old.psd: 774c8fc51b470002c2bdec6afeb48ad9e9d00080683ff1eca00d8416b2c6b781
    diet_kaigiroku-1.psd: fbcb7dbaccd388f944812e8991e64e2816f389d3bbddc6b5c54ecbf5d274121c
    diet_kaigiroku-10.psd: 2aaebefe6a2e1c29fc86c592b4d4902652274cd5908c5919d4f398b7ed1c4450
    diet_kaigiroku-11.psd: 82c99cb7ea768f8d0303e9614da73f32e042e702f97a03b33392af51357bb735
    diet_kaigiroku-12.psd: ab45626e8b1caa66035ccef96dc66e5e0de4c85a76acac027068e0a7ec5595d3
    diet_kaigiroku-13.psd: 287fa29422c0a23c4cb95fbeb0628275babaa84fc5abc0d902de68fcfc271d50
    diet_kaigiroku-14.psd: f00154e24f722535288a07e06c66185e3b1415d04c4347d0a3a8eb192e043ecf
    diet_kaigiroku-15.psd: 0cd05bb2089c8ff8b758c8d798260cd401a9b16e808764f63dee5841d9846732
    diet_kaigiroku-16.psd: 2a5db77ecd84e4512a0ff754d20105b4eb93ceee3924ad3dd6d2c75bde1d1660
    diet_kaigiroku-17.psd: 706297b613c7a55936429607aecd410d8ec4558f72a6b2053019a61e434bf4d0
    diet_kaigiroku-2.psd: ad40011dca1579743245bf858ea35a8860c3539d4ff63ccc5ee5388b769fda4f
    diet_kaigiroku-3.psd: e8e97721007e089070229ee8448febad5bfff48c00040871ffef8dbeaa44fc33
    diet_kaigiroku-4.psd: 88283a0e7ef3a0e7438857387cc31940bb5a62d2f013e6bef444abc70f698ca5
    diet_kaigiroku-5.psd: 90cb1c0584564ac4dd49db6c22103836ca0b1aee88f039c6b11e4bbfda13ba38
    diet_kaigiroku-6.psd: 99703cec08faecbe466559b431e0585bcf47afa857d2267c8053175e2201727a
    diet_kaigiroku-7.psd: 014e32cf02cae25e6909d392a4e251b888b03eedbba4a48ecd552ddcfa33e2e9
    diet_kaigiroku-8.psd: 9c1753b26930a3098656fb5428db99a4c52a70c87ea9f0e29aa0ddf6bb8edd8b
    diet_kaigiroku-9.psd: c74d0c9527ecb6dd968d414e162a0d65bd0cc2cdf6a9c7926b5d528aef0ad33f
    misc_BUFFALO.psd: 3407194f2ce74da7814a550afed47c9417f438be0aa4c58ef9db9e7309a3df83
    misc_EXAMPLE.psd: 50ca646a4fca2088010d89e740ba38f0b99a3d4f95c6cb073f95b79fc63c9479
    misc_JSeM_beta_150530.psd: 945325dab4b48a32c069d65f28036e6cab752358213757ffc44f28e7dedba0c9
    misc_TOPTEN.psd: 7a90f3ecd3978b736a05b4a0e6e7ccb2a4a487471b91ef1ef6edfc3c180a95e2
    misc_description.psd: 5601e228eeefd0bed04524ac9d0b171dcaf871aa0c7b6002b73fc20ba5b22fa1
    misc_momotaro.psd: bd4b090566935cc6172024365419457c14b534092b5ef3b411952537ad78a6a6
    news_GMB.psd: 0f79a93afeaf924b3f336ad15728bb98ff665d71b4d8c214a7f264abc9a30145
    news_LUCorpus__20000410_nyt.psd: c03ffe1c1aa03b7414bc338a7b7e217eb47bed73cc09c8bd814481ccf9d05455
    news_LUCorpus__artb_4_A1_E1.psd: 54b346c663a8831847d287229c26e4a065e12836ad33626f401354f7fa9b17a2
    news_LUCorpus__artb_4_A1_E2.psd: 93481d0fc5a7ad54cc1ee7c8c385dcbad1787c7be43695f4f6c26c2149a1ef20
    news_LUCorpus__wsj_1640.psd: 455ce4b1ff2103dfbb1b06803b34fb850eb213c66bbe23835d1722b7d0a73d31
    textbook_TANAKA.psd: 5708ded32351b20ebf3a7d02e915c54a80c5dbc46f05c3d07f797c79852b1852
    wikipedia_Audrey_Hepburn.psd: a6b72daee74b14a5ce27037c4fe1b70a201daef0069d7f30e33e5ddc89b45905
    wikipedia_Datemasamune.psd: ea3aec0fd88923f738c566d57de7c893a686a590d4d433fda32aa3fe4b123f3b
    wikipedia_JOJO.psd: ba2187426fbac28551ba5f2f36fd50af2d7c154213f08cf5a0d814549f63d3d8
    wikipedia_KYOTO_1.psd: b3342f52bac42907d1af8a41af335073006bf2d06699cb1e889886657882bfd6
    wikipedia_KYOTO_10.psd: 3fab6128b89543cae7ba291c5b00fee21de8c0dd2728ae8a9543c7a194befeab
    wikipedia_KYOTO_11.psd: 90cbd30aa005944361dde1fdddfc152a88fb27d966134aa934185787d3dd4ea3
    wikipedia_KYOTO_12.psd: 647a83d32544901229fcca9637b8fe98fe557ce049adce17b74f5370e3df75c6
    wikipedia_KYOTO_13.psd: 4a311ad7f1aefc07a26f1fd2eeb59620bf11ec05e92a50714f1cfd06f4d0c85d
    wikipedia_KYOTO_14.psd: 54a90d5289d7eb3fd6f8913b22b1800ce89280be1fb0564385d8c100f2f19719
    wikipedia_KYOTO_15.psd: 974e56e0efbeb5c82754a55f629e800f9696094b8efb7203e01d134759cdd3a0
    wikipedia_KYOTO_16.psd: 561ae7e8a5ca2e94331868346b2d5a18d9797c8efcafc404a7bca4c77961295b
    wikipedia_KYOTO_17.psd: a10b437c903c22b93a73406daff5169610e94116ea53a11df979650d22e3d045
    wikipedia_KYOTO_18.psd: 07199a459025812417827c0b69eda07ca2ddf8d3fb30f110166fed4e7ce65843
    wikipedia_KYOTO_19.psd: eeb8bbd4764f3236c80e96283aba83f8740223d99fbe91c44a77fe9c72004d6f
    wikipedia_KYOTO_2.psd: b99658a4e34b34207f4f2e651eb2f8c70a3ef6c28e3a3ef612e52c22a702bd14
    wikipedia_KYOTO_20.psd: f83bf0fefb2f6f50fcfb0c805f8b3276af6e4431b9e21386ec7013e7d734b428
    wikipedia_KYOTO_21.psd: ca3fc87cc06071a7ab84dfe657e23b6ba89e35b9dc20693d8d77abcb6850f4fe
    wikipedia_KYOTO_22.psd: 9ddbad9b48589aa6c2d1babe5776699a5ea3f993e5c2ca53c8d167fc4467024b
    wikipedia_KYOTO_3.psd: 75ae65934b00789275378cfff49bc74ba1193679a416b11251125c5dd25cc4cc
    wikipedia_KYOTO_4.psd: b401d460e32c68602037c9f715f9e8951e7a38eff66ea71f9b1f4beb8e21a60a
    wikipedia_KYOTO_5.psd: 07df4de666ab052f290b1f28d7b2abd6c3ac0d69206e39cd6e35445191175911
    wikipedia_KYOTO_6.psd: f4576bd18d7c01c0832d3e1202f02359abe214ccbc06c63e96c0aaa9b60bb9ae
    wikipedia_KYOTO_7.psd: 449770cd5d0d56bd4377e975a016792e5e04ba591f3e18944624626954d3f2d4
    wikipedia_KYOTO_8.psd: 0f4c68eb7462e20b4d96a31cde7780d1c35164f2202d08a89624742c63562faa
    wikipedia_KYOTO_9.psd: da735cfcdb52c577e51914f4dcd37bab822e0266a2f89cb89b3504980709d630
    wikipedia_Kamen_Rider.psd: 3839dfeb222a64cc1520dd117dbe6c5d4f5e4e642f4b43f79d932190ffe0fe63
    wikipedia_RepoMan.psd: 52c42a7d616cb14072904ed65a6a0be24b697c49008187068c86af8c146abfc4
    wikipedia_Sendai_City.psd: 520ef25dc1eb1f92b8f3f99418794a9c36b1d488097dcb52037300d0516fd1e7
    wikipedia_Sendai_Music.psd: b28c88bd2ac7393db061478c8a7d8bba9bf87b5278e44335490daa8109a75343
    wikipedia_Shanghai.psd: 8a91bf7188bbb8ca0a68b8fab76970225ea15a33a196ee5c4ec97ad9ae3e3557
