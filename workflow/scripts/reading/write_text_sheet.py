from pathlib import Path

from rashisa.files.sheets import write_sheet
from rashisa.reading.bccwj import decode, segments, text_sheet

HOW_TO_FILL = """task シートの surface 列に、BCCWJ の各サンプルの文節を順に記入してください。
length はその文節の文字数です。記入後のファイルは BCCWJ の利用許諾に従って管理してください。"""


def main(files: tuple[Path, Path], sheet: Path) -> None:
    write_sheet(text_sheet(segments(decode(*files))), sheet, HOW_TO_FILL, {"surface": []})
