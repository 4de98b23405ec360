version: 1
imports: [v1-prefabs.yaml]
assets:
  grunt:
    Stats: {speed: 40, reward: 5}
objects:
  - name: Player
    id: player
    tag: hero
    layer: 2
    position: {x: 320, y: 240}
    components:
      Health: {max: 100, regenerate: 1.5s}
  - name: Wave
    components:
      Spawner: {enemy: enemy}
    children:
      - prefab: enemy
        id: boss
        name: Boss
        scale: {x: 2, y: 2}
        components:
          Health: {max: 250}
        overrides:
          Gun: {rotation: 1.57}
      - prefab: enemy
        active: false
        remove: [Health]
        disabled: [Chaser]
