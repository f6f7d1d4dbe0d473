# Finds a place for one match of up to 32 players: kubectl create -f allocation.yaml -o yaml
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  # A server that is in use and has room, or else an empty one.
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
  # Reserves a room until the world is made. Then the server reports its own count.
  counters:
    rooms: {action: Increment, amount: 1}
