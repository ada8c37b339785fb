"""The file names that the reader of tables takes. Apart from it, so that planning stays quick."""

TABLES = (".csv", ".csv.gz", ".tsv", ".tsv.gz", ".xlsx")
