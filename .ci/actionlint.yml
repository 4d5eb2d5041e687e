# Debian has no package of actionlint.
channels: [conda-forge, nodefaults]
dependencies: [actionlint=1.7]
