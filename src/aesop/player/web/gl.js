// The little of WebGL 2 that the renderer needs, without its ceremony.

export class Program {
  #setters = {};

  constructor(gl, [vertex, fragment]) {
    this.gl = gl;
    this.handle = gl.createProgram();
    for (const [kind, source] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]) {
      const shader = gl.createShader(kind);
      gl.shaderSource(shader, `#version 300 es\nprecision highp float;\n${source}`);
      gl.compileShader(shader);
      gl.attachShader(this.handle, shader);
    }
    gl.linkProgram(this.handle);
    if (!gl.getProgramParameter(this.handle, gl.LINK_STATUS)) {
      const logs = gl.getAttachedShaders(this.handle).map((shader) => gl.getShaderInfoLog(shader));
      throw new Error(`this browser could not compile a shader: ${logs.join("")}${gl.getProgramInfoLog(this.handle)}`);
    }
    const setters = {
      [gl.FLOAT]: (at, value) => gl.uniform1f(at, value),
      [gl.FLOAT_VEC2]: (at, value) => gl.uniform2fv(at, value),
      [gl.FLOAT_VEC3]: (at, value) => gl.uniform3fv(at, value),
      [gl.FLOAT_VEC4]: (at, value) => gl.uniform4fv(at, value),
      [gl.FLOAT_MAT3]: (at, value) => gl.uniformMatrix3fv(at, false, value),
    };
    for (let i = 0; i < gl.getProgramParameter(this.handle, gl.ACTIVE_UNIFORMS); i++) {
      const { name, type } = gl.getActiveUniform(this.handle, i);
      const at = gl.getUniformLocation(this.handle, name);
      this.#setters[name.replace("[0]", "")] = (value) => setters[type](at, value);
    }
  }

  /** Make this the current program, and set those of `uniforms` that it has. */
  use(uniforms) {
    this.gl.useProgram(this.handle);
    for (const [name, value] of Object.entries(uniforms)) this.#setters[name]?.(value);
  }
}

/** A program's vertex attributes, each with its width, and triangles' indices if it has them. */
export class Vertices {
  constructor({ gl, handle }, widths) {
    this.gl = gl;
    this.array = gl.createVertexArray();
    this.indices = gl.createBuffer();
    this.attributes = Object.entries(widths).map(([name, width]) => ({
      name,
      width,
      at: gl.getAttribLocation(handle, name),
      buffer: gl.createBuffer(),
    }));
  }

  bind() {
    this.gl.bindVertexArray(this.array);
  }

  /** `data` has a typed array for each attribute. */
  fill(data, usage) {
    const { gl } = this;
    const types = { Float32Array: gl.FLOAT, Int8Array: gl.BYTE, Uint8Array: gl.UNSIGNED_BYTE };
    this.bind();
    for (const { name, width, at, buffer } of this.attributes) {
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.bufferData(gl.ARRAY_BUFFER, data[name], usage);
      gl.enableVertexAttribArray(at);
      gl.vertexAttribPointer(at, width, types[data[name].constructor.name], false, 0, 0);
    }
    if (data.triangles) {
      gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, this.indices);
      gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, data.triangles, usage);
    }
  }
}
