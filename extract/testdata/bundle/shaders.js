export const vertexShader = `
void main() { gl_Position = vec4(position, 1.0); } // vertex
`;

export const fragmentShader = `
const vec3 tint = vec3(0.9, 0.2, 0.5); // fragment
void main() {
  gl_FragColor = vec4(tint, 1.0);
}`;
