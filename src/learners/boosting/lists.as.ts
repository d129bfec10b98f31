// Lists of row numbers, always ascending, so that what they point to is read in order.

export function listRange(list: usize, first: u32, end: u32): void {
  for (let row = first; row < end; row++, list += 4) store<u32>(list, row);
}

/** A hash whose high bits are as good as random. */
export function scramble(value: u32): u32 {
  let hash = value * 0x9e3779b1;
  hash = (hash ^ (hash >> 16)) * 0x85ebca6b;
  return (hash ^ (hash >> 13)) * 0xc2b2ae35;
}

/** Lists each row as drawn or not, by a hash of its number, so that no thread needs another's draws. Returns how many are. */
export function drawRows(drawn: usize, others: usize, first: u32, end: u32, key: u32, share: f64): usize {
  const limit = u32(share * 4294967295.0);
  let next = drawn;
  for (let row = first; row < end; row++) {
    const step = usize(inline.always(scramble(row + key)) <= limit) << 2;
    store<u32>(next, row);
    store<u32>(others, row);
    next += step;
    others += 4 - step;
  }
  return (next - drawn) >> 2;
}

/** In the lowest four bytes. */
function fourCodes(list: usize, codes: usize): v128 {
  let four = v128.load32_zero(codes + load<u32>(list));
  four = v128.load8_lane(codes + load<u32>(list, 4), four, 1);
  four = v128.load8_lane(codes + load<u32>(list, 8), four, 2);
  return v128.load8_lane(codes + load<u32>(list, 12), four, 3);
}

function eightCodes(list: usize, codes: usize): v128 {
  return v128.shuffle<i32>(
    inline.always(fourCodes(list, codes)),
    inline.always(fourCodes(list + 16, codes)),
    0,
    4,
    1,
    5,
  );
}

/** Writes a bit per row, set if its code is in `set`. It reads up to 15 entries past the list, which are rows too. */
function markSides(list: usize, count: usize, codes: usize, set: usize, sides: usize): void {
  const low = v128.load(set);
  const high = v128.load(set, 16);
  const powers = i32x4(0x08040201, 0x80402010, 0, 0);
  const seven = i8x16.splat(7);
  const sixteen = i8x16.splat(16);
  for (const stop = list + (count << 2); list < stop; list += 64, sides += 2) {
    const keys = v128.shuffle<i64>(
      inline.always(eightCodes(list, codes)),
      inline.always(eightCodes(list + 32, codes)),
      0,
      2,
    );
    const place = i8x16.shr_u(keys, 3);
    const bytes = v128.or(i8x16.swizzle(low, place), i8x16.swizzle(high, i8x16.sub(place, sixteen)));
    const bit = i8x16.swizzle(powers, v128.and(keys, seven));
    store<u16>(sides, i8x16.bitmask(i8x16.eq(v128.and(bytes, bit), bit)));
  }
}

/**
 * Moves the rows whose code is in `set` behind the others, and returns the number of those others. `packs` has, for
 * each pattern of four bits, the shuffle that brings the marked rows to the front.
 */
export function partition(list: usize, count: usize, codes: usize, set: usize, spare: usize, packs: usize): usize {
  const sides = spare + (count << 2) + 16;
  markSides(list, count, codes, set, sides);
  const end = list + (count << 2);
  let left = list;
  let right = spare;
  let from = list;
  for (let word = sides; from < end; word += 8) {
    let bits = load<u64>(word);
    const stop = min(from + 256, end);
    for (; from + 16 <= stop; from += 16, bits >>= 4) {
      const rows = v128.load(from);
      const pattern = u32(bits) & 15;
      const lefts = i8x16.swizzle(rows, v128.load(packs + ((pattern ^ 15) << 4)));
      v128.store(right, i8x16.swizzle(rows, v128.load(packs + (pattern << 4))));
      v128.store(left, lefts);
      const moved = popcnt(pattern) << 2;
      right += moved;
      left += 16 - moved;
    }
    for (; from < stop; from += 4, bits >>= 1) {
      const row = load<u32>(from);
      const moved = (u32(bits) & 1) << 2;
      store<u32>(left, row);
      store<u32>(right, row);
      right += moved;
      left += 4 - moved;
    }
  }
  let to = left;
  for (; to + 16 <= end; to += 16, spare += 16) v128.store(to, v128.load(spare));
  for (; to < end; to += 4, spare += 4) store<u32>(to, load<u32>(spare));
  return (left - list) >> 2;
}

export function addToScores(list: usize, count: usize, scores: usize, value: f64): void {
  const end = list + (count << 2);
  for (; list + 16 <= end; list += 16) {
    const a = scores + (load<u32>(list) << 3);
    const b = scores + (load<u32>(list, 4) << 3);
    const c = scores + (load<u32>(list, 8) << 3);
    const d = scores + (load<u32>(list, 12) << 3);
    store<f64>(a, load<f64>(a) + value);
    store<f64>(b, load<f64>(b) + value);
    store<f64>(c, load<f64>(c) + value);
    store<f64>(d, load<f64>(d) + value);
  }
  for (; list < end; list += 4) {
    const at = scores + (load<u32>(list) << 3);
    store<f64>(at, load<f64>(at) + value);
  }
}
