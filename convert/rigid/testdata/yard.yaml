version: 1
objects:
  - name: Yard
    components:
      Convert: {}
    children:
      - name: Floor
        position: {y: 110}
        components:
          Collider: {shape: {size: {x: 400, y: 20}}, friction: 0.6}
      - name: Ball
        components:
          Collider: {shape: {radius: 10}, restitution: 0.5}
          Body: {mass: 2}
      - name: Wedge
        position: {x: 50, y: 60}
        components:
          Collider:
            shape:
              points: [{x: 0, y: 0}, {x: 30, y: 0}, {x: 0, y: -20}]
          Body: {lockX: true}
          GravityScale: {scale: 2}
