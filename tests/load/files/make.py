"""Writes the workbooks in this folder: pip install xlwt pyxlsbwriter; python make.py"""

import xlwt
from pyxlsbwriter import XlsbWriter

ROWS = [
    ["truth", "pred", "score", "site"],
    ["Poor", "Poor", 0.1 + 0.2, "Zürich"],
    ["Good", "Poor", 1 / 3, "北京"],
    ["Poor", None, 0.9, "Zürich"],
    [None, "Good", 0.4, "北京"],
    ["Good", "Good", 0.05, "Zürich"],
]

book = xlwt.Workbook()
sheet = book.add_sheet("cases")
for row, cells in enumerate(ROWS):
    for column, cell in enumerate(cells):
        sheet.write(row, column, cell)
book.save("cases.xls")

book = xlwt.Workbook()
sheet = book.add_sheet("cases")
for row, cells in enumerate([["y", "s"], [1, 0.7], [0, 0.4], [1, 0.9], [0, 0.25]]):
    for column, cell in enumerate(cells):
        sheet.write(row, column, cell)
    sheet.row(row).hidden = row in (2, 3)
book.save("hidden.xls")

book = xlwt.Workbook()
sheet = book.add_sheet("cases")
for row, cells in enumerate([["y", "s", "formula"], [1, 0.7], [0, 0.4]]):
    for column, cell in enumerate(cells):
        sheet.write(row, column, cell)
sheet.write(1, 2, xlwt.Formula("B2"))
sheet.write(2, 2, 0.4)
for column in range(2):
    sheet.row(3).set_cell_error(column, "#N/A!")
book.save("formulas.xls")

with XlsbWriter("cases.xlsb") as writer:
    writer.add_sheet("cases")
    writer.write_sheet(ROWS)
