groups:
  - name: tumble
    rules:
      - alert: TumbleDown
        expr: up{job="tumble"} == 0 or tumble_healthy == 0
        for: 30s
        annotations:
          summary: "{{ $labels.instance }} does not answer, or one of its worlds has stopped ticking"

      - alert: TumbleLateTicks
        expr: rate(tumble_late_ticks_total[1m]) > 0.01 * (rate(tumble_ticks_total[1m]) + rate(tumble_skipped_ticks_total[1m]))
        for: 5m
        annotations:
          summary: "Over 1% of the ticks of {{ $labels.instance }} are late"

      - alert: TumbleCheckpointsFail
        expr: increase(tumble_checkpoint_failures_total[5m]) > 0
        annotations:
          summary: "{{ $labels.instance }} cannot write checkpoints; its log says why"

      - alert: TumbleRuleErrors
        expr: increase(tumble_rule_errors_total[5m]) > 0
        annotations:
          summary: "A game's rules fail on {{ $labels.instance }}; its log has the file and the line"
