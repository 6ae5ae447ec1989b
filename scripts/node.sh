# Sourced from the repository's root: puts Node 26 or later first in PATH, and installs the pinned npm packages.
PATH="$PWD/.cache/node/bin:$PATH"
if ! node -e 'process.exit(parseInt(process.versions.node) >= 26 ? 0 : 1)' 2>/dev/null; then
	if ! command -v micromamba >/dev/null; then
		echo "This needs Node 26 or later. Install it (https://nodejs.org), or install micromamba and this script will." >&2
		exit 1
	fi
	rm -rf .cache/node
	micromamba create --yes --quiet --prefix "$PWD/.cache/node" --override-channels --channel conda-forge 'nodejs>=26'
	hash -r
fi
if ! cmp -s package-lock.json node_modules/.installed-lock; then
	npm ci --ignore-scripts
	cp package-lock.json node_modules/.installed-lock
fi
