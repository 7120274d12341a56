"""Remake docs/report.png, the top of a gene report. It needs Chromium and the test extra."""

import io
import tempfile
from pathlib import Path

import browser
from PIL import Image

import adasampling as ada

PICTURE = Path(__file__).parents[1] / "docs" / "report.png"
WIDTH, SCALE = 1360, 1.25


def main() -> None:
    ranking = ada.prioritize_genes(phenotype="Dilated cardiomyopathy")
    with tempfile.TemporaryDirectory() as folder, browser.Chromium() as chromium:
        report = Path(folder) / "report.html"
        ada.write_report(ranking, report, title=f"Candidate genes for {ranking.settings['phenotype']}")
        # The details are no taller than the window, so a tall one shows them whole.
        chromium.resize(WIDTH, 2000, SCALE)
        chromium.show(report)
        chromium.find_element("xpath", "//*[@id='lists']//tbody//button").click()
        height = chromium.execute_script("return document.getElementById('trust').offsetTop")
        chromium.resize(WIDTH, height - 16, SCALE)
        chromium.execute_script("scrollTo(0, 0)")
        picture = Image.open(io.BytesIO(chromium.get_screenshot_as_png()))
    picture.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(PICTURE, optimize=True)
    print(f"{PICTURE.name}: {PICTURE.stat().st_size / 1000:.0f} KB")


if __name__ == "__main__":
    main()
