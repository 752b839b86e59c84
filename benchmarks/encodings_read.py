"""How many small files the loader decodes rightly, by their encoding: the table of docs/input.md.

python benchmarks/encodings_read.py
"""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from parity.load.to_table.files import read_file
from parity.model.settings import Settings

LABELS = {
    "cp1252": "é,bénin,Größe,négatif,sí,não,Zürich,très élevé,µg,€,naïve,größer,München,año,å,–,±5,"
    "“yes”,crème,Ø,élevé,São Paulo,né",
    "cp1251": "да,нет,болен,здоров",
    "gbk": "阳性,阴性,是,否,良性,恶性,北京",
    "big5": "陽性,陰性,良性,惡性",
    "cp932": "はい,いいえ,陽性,陰性",
    "cp949": "양성,음성,정상",
}
EVERY_LABEL = ",".join([*LABELS.values(), "negativní,příznak,żółty,łagodny,α,β,≥5,😀"])
UNICODE = dict.fromkeys(("utf-8", "utf-8-sig", "utf-16", "utf-16-le"), EVERY_LABEL)


def files(labels: str) -> Iterator[str]:
    """Of 2, 10 and 120 rows, in which one label is all that lies beyond ASCII."""
    for label, pairs in product(labels.split(","), (range(1), range(5), range(60))):
        yield "truth,score\n" + "".join(f"{label},0.{at % 9}\nno,0.3\n" for at in pairs)
        rows = (f"{2 * at};{label};0,{at % 9}\r\n{2 * at + 1};normal;0,3\r\n" for at in pairs)
        yield "id;truth;score\r\n" + "".join(rows)


if __name__ == "__main__":
    print("| encoding | files | read rightly |\n|---|---|---|")
    with TemporaryDirectory() as folder:
        path = Path(folder) / "cases.csv"
        for encoding, labels in (UNICODE | LABELS).items():
            right = []
            for text in files(labels):
                path.write_bytes(text.encode(encoding))
                right.append(read_file(str(path), Settings())[0].data.decode() == text)
            print(f"| {encoding} | {len(right)} | {sum(right)} |")
