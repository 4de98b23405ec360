version: 1

assets:
  heat:
    Palette: {near: "#ff5a4f", far: "#3d8bff", reach: 380}

prefabs:
  enemy:
    tag: enemy
    components:
      Convert: {mode: keep}
      Enemy: {target: player}
      Tint: {palette: heat}
      Dot: {radius: 7}

objects:
  - name: Player
    id: player
    layer: 1
    position: {x: 480, y: 320}
    components:
      Player: {speed: 280, blast: 130}
      Dot: {radius: 11, color: "#ffffff"}

  - name: Boss
    prefab: enemy
    position: {x: 140, y: 140}
    components:
      Enemy: {x: 50, y: 20}
      Dot: {radius: 22}

  - name: Swarm
    components:
      Spawner: {prefab: enemy, count: 400, speed: 30}
