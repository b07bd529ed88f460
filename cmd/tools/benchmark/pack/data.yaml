approved:
  hosts: [github.com, docs.example.com]
  servers: [server-0]
