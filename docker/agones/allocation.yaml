# Finds a place for one match of up to 32 players: kubectl create -f allocation.yaml -o yaml
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  # A server that is in use and has room, or else an empty one. One that is draining has no room.
  selectors:
    - matchLabels:
        agones.dev/fleet: tumble
      gameServerState: Allocated
      counters:
        rooms: {minAvailable: 1}
      lists:
        players: {minAvailable: 32}
    - matchLabels:
        agones.dev/fleet: tumble
      gameServerState: Ready
      counters:
        rooms: {minAvailable: 1}
  # Reserves a room. The server gives it up if no world is made within agones.wait_seconds.
  counters:
    rooms: {action: Increment, amount: 1}
