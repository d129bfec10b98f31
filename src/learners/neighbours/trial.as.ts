// Shared by the trial of axes and its kernel.

/** Axes are kept in multiples of this many. */
export const AXES_STEP = 16;
export const TRIAL_NEIGHBOURS = 5;
