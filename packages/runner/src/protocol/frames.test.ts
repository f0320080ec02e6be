import * as fc from "fast-check";
import { FrameReader, Packet } from "./frames.ts";

test("frames come out whole, wherever the stream is cut", async () => {
  const frame = fc.record({
    type: fc.nat(20),
    length: fc.oneof(fc.nat(20), fc.nat(400_000)),
    fill: fc.nat(255),
  });
  await fc.assert(
    fc.property(
      fc.array(frame, { maxLength: 5 }),
      fc.array(fc.nat(), { maxLength: 8 }),
      (frames, cuts) => {
        const stream = Buffer.concat(
          frames.map(({ type, length, fill }) =>
            new Packet(type, [Buffer.alloc(length, fill)]).pack(),
          ),
        );
        const ends = [
          ...cuts.map((cut) => cut % (stream.length + 1)).sort((a, b) => a - b),
          stream.length,
        ];
        const reader = new FrameReader();
        const read = [];
        for (const [index, end] of ends.entries()) {
          reader.add(stream.subarray(ends[index - 1] ?? 0, end));
          for (let next = reader.next(); next !== null; next = reader.next()) {
            const { length, fill } = frames[read.length];
            read.push([next.type, next.payload.equals(Buffer.alloc(length, fill))]);
          }
        }
        expect(read).toEqual(frames.map(({ type }) => [type, true]));
      },
    ),
  );
});
