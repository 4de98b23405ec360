version: 1

prefabs:
  ball:
    components:
      Convert: {}
      Collider: {shape: {radius: 12}, restitution: 0.5, friction: 0.3}
      Body: {}
      Sprite: {image: disc, color: "#ffb347", filter: linear}

objects:
  - name: Spout
    position: {x: 320, y: 60}
    layer: 1
    components:
      Spout: {ball: ball, every: 0.25}

  - name: Left ramp
    position: {x: 250, y: 200}
    rotation: 0.3
    scale: {x: 260, y: 14}
    components: &ramp
      Convert: {}
      Collider: {shape: {size: {x: 1, y: 1}}, friction: 0.3}
      Sprite: {image: dot, color: "#5d7fa3"}

  - name: Right ramp
    position: {x: 430, y: 340}
    rotation: -0.25
    scale: {x: 320, y: 14}
    components: *ramp

  - name: Drain
    position: {x: 320, y: 540}
    components:
      Convert: {}
      Collider: {shape: {size: {x: 4000, y: 80}}, trigger: true}
      Drain: {}
