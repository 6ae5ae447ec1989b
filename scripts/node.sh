# Sourced from the repository's root: puts a Node that Pi runs on first in PATH,
# and installs the pinned npm packages.
PATH="$PWD/.cache/node/bin:$PATH"
if ! node -e 'const [major, minor] = process.versions.node.split(".").map(Number); process.exit(major * 100 + minor >= 2219 ? 0 : 1)' 2>/dev/null; then
	if ! command -v micromamba >/dev/null; then
		echo "Pi needs Node 22.19 or later. Install it (https://nodejs.org), or install micromamba and this script will." >&2
		exit 1
	fi
	micromamba create --yes --quiet --prefix "$PWD/.cache/node" --override-channels --channel conda-forge 'nodejs>=22.19,<25'
	hash -r
fi
if ! cmp -s package-lock.json node_modules/.installed-lock; then
	npm ci --ignore-scripts
	cp package-lock.json node_modules/.installed-lock
fi
