#!/usr/bin/env bash
# Install the wheel, the sdist and the last commit, each into an empty environment, and use each from elsewhere.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
python -m build --outdir dist "$root" >/dev/null
test "$(stat -c %s dist/*.whl)" -lt 20000000

for source in dist/*.whl dist/*.tar.gz "git+file://$root"; do
    echo "Installing from $source"
    python -m venv --clear env
    env/bin/pip install -q "$source"
    ada=env/bin/adasampling
    $ada genes "$($ada datasets als.2025.txt)" --top 3 --report report.html
    printf 'p_%d\n' {1..100} >known.txt
    classifiers=$($ada plugins | tail -n +2 | cut -f 1)
    test "$(wc -w <<<"$classifiers")" -eq 11
    for classifier in $classifiers; do
        $ada predict "$($ada datasets brca.csv)" --drop-column truth --positives known.txt \
            --classifier "$classifier" -o predicted.tsv
        test "$(wc -l <predicted.tsv)" -eq 684
    done
done
