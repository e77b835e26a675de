#!/usr/bin/env bash
# Rewrites models/phone-zones.json, the time zones of each phone number prefix, from the latest data of Google's
# libphonenumber (Apache-2.0). Its Python port carries that data; libphonenumber-js leaves it out.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
pip install --quiet --target "$scratch" phonenumbers
PYTHONPATH=$scratch python3 - >"$(dirname "$0")/../models/phone-zones.json" <<'PYTHON'
import json, phonenumbers
from phonenumbers.tzdata import TIMEZONE_DATA

# The data names one zone for most exchanges of a +1 area that spans two, but numbers move within their area.
areas = {}
for prefix, zones in sorted(TIMEZONE_DATA.items()):
    areas.setdefault(prefix[:4] if prefix.startswith("1") else prefix, set()).update(zones)
prefixes = {}
for prefix, zones in areas.items():
    prefixes.setdefault(" ".join(sorted(zones)), []).append(prefix)
source = f"Google's libphonenumber {phonenumbers.__version__}, Apache-2.0"
print(json.dumps({"source": source, "prefixes": {zones: " ".join(each) for zones, each in prefixes.items()}}, indent=2))
PYTHON
