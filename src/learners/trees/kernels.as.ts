export { finish } from "./kernels/finish.as";
export { branch, plant, prepare } from "./kernels/grow.as";
