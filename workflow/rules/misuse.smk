MISUSE = f"{RESULTS}/misuse"


include: "misuse/corpus.smk"
include: "misuse/people.smk"
include: "misuse/comparison.smk"
include: "misuse/pairs.smk"
