# Where packages may come from.
registries:
  - registry.npmjs.org
  - pypi.org
  - ghcr.io

# What a server may be pointed at. *.corp.example stands for every name below corp.example.
hosts:
  - localhost
  - 127.0.0.1
  - "*.corp.example"

# Programs and scripts that are on the machine already. A final /* stands for all below a folder.
programs:
  - /opt/corp/mcp/*
