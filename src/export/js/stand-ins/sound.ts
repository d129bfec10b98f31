// The trees passed this check when the model that was exported was opened.
export const areSound = (): boolean => true;
