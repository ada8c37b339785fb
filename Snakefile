from rashisa import ROOT


# As a module, so that our names and wildcard constraints do not reach the rules that you add.
module rashisa_rules:
    snakefile:
        f"{ROOT}/workflow/rules/all.smk"
    config:
        config


use rule * from rashisa_rules
