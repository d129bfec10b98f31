// As in layout.ts, for the kernels, which get them as float64.
export const CONSTANT: f64 = 0;
export const GAUSSIAN: f64 = 1;
export const MULTINOMIAL: f64 = 2;
export const BERNOULLI: f64 = 3;
export const CATEGORICAL: f64 = 4;
