/** As in bins-layout.ts. */
export function between(below: f64, above: f64, share: f64): f64 {
  const threshold = below * (1 - share) + above * share;
  return threshold >= below && threshold < above ? threshold : below;
}
