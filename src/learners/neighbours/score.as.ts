// The distances between sketches, which are exact integers; sketch.ts describes the layout.

/** |a − b|² = a² + b² − 2ab, and |a − b| = a + b − 2·min(a, b). This adds the last term, two dimensions a lane. */
function addOverlap(squared: bool, sum: v128, a: v128, b: v128): v128 {
  if (squared) return i32x4.add(sum, i32x4.dot_i16x8_s(a, b));
  return i32x4.add(sum, i32x4.dot_i16x8_s(i16x8.min_s(a, b), i16x8.splat(1)));
}

function storeScores(to: usize, norms: usize, left: v128, right: v128): void {
  v128.store(to, i32x4.sub(v128.load(norms), i32x4.add(left, left)));
  v128.store(to, i32x4.sub(v128.load(norms, 16), i32x4.add(right, right)), 16);
}

/** Four queries against a group of eight points. */
function scoreTile(squared: bool, group: usize, pairs: usize, queries: usize, scores: usize, scoresRow: usize): void {
  let s0 = i32x4.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  let t0 = s0;
  let t1 = s0;
  let t2 = s0;
  let t3 = s0;
  const norms = group + pairs * 32;
  do {
    const left = v128.load(group);
    const right = v128.load(group, 16);
    let query = v128.load32_splat(queries);
    s0 = inline.always(addOverlap(squared, s0, query, left));
    t0 = inline.always(addOverlap(squared, t0, query, right));
    query = v128.load32_splat(queries, 4);
    s1 = inline.always(addOverlap(squared, s1, query, left));
    t1 = inline.always(addOverlap(squared, t1, query, right));
    query = v128.load32_splat(queries, 8);
    s2 = inline.always(addOverlap(squared, s2, query, left));
    t2 = inline.always(addOverlap(squared, t2, query, right));
    query = v128.load32_splat(queries, 12);
    s3 = inline.always(addOverlap(squared, s3, query, left));
    t3 = inline.always(addOverlap(squared, t3, query, right));
    group += 32;
    queries += 32;
  } while (group !== norms);
  inline.always(storeScores(scores, norms, s0, t0));
  inline.always(storeScores(scores + scoresRow, norms, s1, t1));
  inline.always(storeScores(scores + 2 * scoresRow, norms, s2, t2));
  inline.always(storeScores(scores + 3 * scoresRow, norms, s3, t3));
}

/** For each query in a group, a row of scores: its distance to each sketch, less its own norm. */
export function score(
  squared: bool,
  scores: usize,
  row: usize,
  codes: usize,
  groups: usize,
  pairs: usize,
  queries: usize,
  rows: usize,
): void {
  for (const end = scores + groups * 32; scores < end; scores += 32, codes += (pairs + 1) * 32) {
    for (let first: usize = 0; first < rows; first += 4) {
      if (squared) inline.always(scoreTile(true, codes, pairs, queries + first * 4, scores + first * row, row));
      else inline.always(scoreTile(false, codes, pairs, queries + first * 4, scores + first * row, row));
    }
  }
}
