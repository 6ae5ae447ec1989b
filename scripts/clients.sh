# Sourced from the repository's root, after node.sh: installs the other agents that the tests run, at pinned versions.
# They are large and not ours to hand on, so they stay out of package.json.
clients='@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.4'
if [ "$(cat .cache/clients/installed 2>/dev/null)" != "$clients" ]; then
	npm install --prefix .cache/clients --ignore-scripts --no-audit --no-fund --save-exact $clients
	# This is the one install script that is needed: it puts the native program in place.
	node .cache/clients/node_modules/@anthropic-ai/claude-code/install.cjs
	echo "$clients" >.cache/clients/installed
fi
