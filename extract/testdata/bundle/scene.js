import { Camera, Mesh, PlaneGeometry, Scene, ShaderMaterial, WebGLRenderer } from 'three';
import { fragmentShader, vertexShader } from './shaders.js';

export function drawScene(canvas) {
  const mesh = new Mesh(new PlaneGeometry(1, 1), new ShaderMaterial({ vertexShader, fragmentShader }));
  const renderer = new WebGLRenderer({ canvas }); // renderer
  renderer.render(new Scene().add(mesh), new Camera()); // render
  return mesh;
}
