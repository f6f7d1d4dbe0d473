global:
  scrape_interval: 5s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: tumble
    static_configs:
      - targets: ["server:7780"]
