export { descend } from "./kernels/descend.as";
export { isTree } from "./kernels/is-tree.as";
export { sweep } from "./kernels/sweep.as";
