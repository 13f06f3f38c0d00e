#!/usr/bin/env python3
"""Opens reports in headless Chromium, wide, narrow and printed. DIESHOT_PICTURES names a folder for what it sees."""

import http.server
import json
import os
import re
import shutil
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

CLI = os.environ["DIESHOT_CLI"]
EXAMPLES = Path(__file__).resolve().parents[2] / "resources/examples"
HOSTILE = "</script><img src=x onerror=document.title='broken'>"

# The report forbids scripts, so a frame around it takes its measure.
FRAME = """<!DOCTYPE html><link rel="icon" href="data:,"><body style="margin: 0">
<iframe src="report.html" style="border: 0; width: WIDTHpx; height: 9000px" onload="
  const page = this.contentDocument;
  page.querySelectorAll('details').forEach(each => each.open = location.hash === '#open');
  document.title = JSON.stringify([page.documentElement.scrollWidth, page.images.length, page.title]);"></iframe>"""


class Report(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.pictures = Path(os.environ.get("DIESHOT_PICTURES", self.folder))
        self.requests = requests = []
        folder = self.folder

        class Handler(http.server.SimpleHTTPRequestHandler):
            def __init__(self, *arguments):
                super().__init__(*arguments, directory=folder)

            def log_request(self, *_):
                requests.append(self.path)

        server = self.enterContext(http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.shutdown)
        self.site = f"http://127.0.0.1:{server.server_port}/"

    def cli(self, *arguments):
        subprocess.run([CLI, *arguments, "--db", self.folder / "store"], check=True, stdout=subprocess.DEVNULL)

    def browse(self, page, *options):
        quiet = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
        command = [shutil.which("chromium"), "--headless", "--hide-scrollbars", "--disable-sync", *quiet.split()]
        command += ["--no-sandbox"] if os.geteuid() == 0 else []
        command += [f"--user-data-dir={self.folder}/profile", *options, self.site + page]
        return subprocess.run(command, check=True, capture_output=True, text=True, timeout=120).stdout

    def check(self, name, *command):
        report = self.folder / "report.html"
        self.cli(*command, "--output", report)
        tidy = subprocess.run(
            ["tidy", "-quiet", "-errors", "-utf8", report], capture_output=True, text=True, check=False
        )
        self.assertEqual(tidy.stderr, "")
        for width in (1100, 360):
            (self.folder / "frame.html").write_text(FRAME.replace("WIDTH", str(width)))
            title = re.search("<title>(.*?)</title>", self.browse("frame.html#open", "--dump-dom"))[1]
            scrolled, images, own_title = json.loads(title)
            self.assertEqual((scrolled, images), (width, 0))
            self.assertTrue(own_title.startswith("GPU report"))
            dark = ["--blink-settings=preferredColorScheme=0"] if width == 360 else []
            self.browse(
                "frame.html", f"--window-size={width},4000", f"--screenshot={self.pictures}/{name}-{width}.png", *dark
            )
        self.browse("report.html", "--no-pdf-header-footer", f"--print-to-pdf={self.pictures}/{name}.pdf")
        self.assertEqual(set(self.requests), {"/frame.html", "/report.html"})
        return subprocess.run(
            ["pdftotext", f"{self.pictures}/{name}.pdf", "-"], check=True, capture_output=True, text=True
        ).stdout

    def add(self, host, day, **readings):
        snapshot = json.loads((EXAMPLES / "h100.json").read_text())
        snapshot["host"]["properties"].pop("host.example")
        card = snapshot["devices"][0]
        for key, value in {
            "uuid": f"GPU-{host.encode().hex():0>8}-1111-2222-3333-444444444444",
            "serial": host,
            **readings,
        }.items():
            card["properties"][key.replace("_", ".")] = {"value": value, "source": "nvml"}
        card["processes"] = [{"pid": 7, "properties": {"process.name": {"value": HOSTILE, "source": "host"}}}]
        (self.folder / "scan.json").write_text(json.dumps(snapshot))
        self.cli("inventory", "add", self.folder / "scan.json", "--host", host, "--at", f"2026-12-{day}")

    def test_a_host_with_hostile_names(self):
        self.add("ws07", 20)
        self.add("ws07", 22, name=HOSTILE, ecc_uncorrected=2, power_limit=500, temperature_core=86)
        self.cli("inventory", "set", "1", f"owner={HOSTILE}")
        self.cli("doctor", "--inventory", "--acknowledge", "power.limit", "--reason", HOSTILE)
        printed = self.check("host", "report", "--note", f"RMA 4711 {HOSTILE}", "--inventory", "ws07")
        first_page = printed.split("\f")[0]
        self.assertIn("RMA 4711 </script>", first_page)
        self.assertIn(f"GPU-{b'ws07'.hex()}-1111-2222-3333-444444444444", first_page)
        self.assertIn("</script><img src=x", printed)
        self.assertLess(printed.index("Uncorrectable errors"), printed.index("Memory read"))
        self.assertNotIn("Texture alignment", printed)

    def test_a_comparison(self):
        printed = self.check(
            "comparison", "compare", "--from", "example:h100", "--from", "example:h200", "--format", "html"
        )
        self.assertIn("NVIDIA H200", printed)

    def test_a_lab(self):
        for host in range(20):
            self.add(f"ws{host}", 20, power_limit=500 if host % 7 == 0 else 700)
        self.assertIn("3 warnings", self.check("lab", "report", "--inventory"))


if __name__ == "__main__":
    unittest.main()
