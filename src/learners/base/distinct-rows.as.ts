// Finds the rows that seem to be copies, by a 64-bit hash of each.
import { get, put } from "../../compute/kernels/arrays.as";

/** The rotation brings down the high bits, in which alone round numbers differ. */
function mix(hash: u64, bits: u64): u64 {
  return rotl<u64>((hash ^ bits ^ (bits >> 32)) * ((u64(0x9e3779b9) << 32) | 0x7f4a7c15), 29);
}

/** Mixes each row that is marked in `isRepeated` (u8) into its hash. */
export function hashRows(hashes: usize, isRepeated: usize, values: usize, rows: i32, cols: i32): void {
  for (let row = 0; row < rows; row++, values += 8 * cols) {
    if (!get<u8>(isRepeated, row)) continue;
    // Two chains of products run side by side.
    let even = mix(1, get<u64>(hashes, row));
    let odd: u64 = cols & 1 ? mix(2, get<u64>(values, cols - 1)) : 2;
    for (let at = values, end = values + 8 * (cols & ~1); at !== end; at += 16) {
      even = mix(even, load<u64>(at));
      odd = mix(odd, load<u64>(at, 8));
    }
    put<u64>(hashes, row, mix(even, odd));
  }
}

/**
 * Writes for each row the first with its hash, marks those that share one, and gives how many are not their own first.
 * `table` has a power of two of places, each 0 or 1 + a row.
 */
export function findFirsts(firsts: usize, isRepeated: usize, hashes: usize, rows: i32, table: usize, places: i32): i32 {
  let repeats = 0;
  for (let row = 0; row < rows; row++) {
    const hash = get<u64>(hashes, row);
    let slot = i32(mix(0, hash)) & (places - 1);
    while (get<i32>(table, slot) && get<u64>(hashes, get<i32>(table, slot) - 1) !== hash)
      slot = (slot + 1) & (places - 1);
    if (get<i32>(table, slot)) {
      repeats++;
      put<u8>(isRepeated, row, 1);
      put<u8>(isRepeated, get<i32>(table, slot) - 1, 1);
    } else put<i32>(table, slot, row + 1);
    put<i32>(firsts, row, get<i32>(table, slot) - 1);
  }
  return repeats;
}
