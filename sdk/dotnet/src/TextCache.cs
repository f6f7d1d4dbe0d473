using System;
using System.Text;

namespace Tumble
{
    /// <summary>
    /// Gives the same string for the same C string, so that reading names in every frame makes no garbage.
    /// </summary>
    internal sealed class TextCache
    {
        /// <summary>When the table is full, a text that was not read in this many polls is dropped.</summary>
        private const int KeptPolls = 600;

        private sealed class Entry
        {
            public Entry(byte[] bytes) => (Bytes, Text) = (bytes, Encoding.UTF8.GetString(bytes));

            public byte[] Bytes { get; }
            public string Text { get; }
            public long LastPoll { get; set; }
        }

        // Open addressing. The length is a power of two, and at most half of the slots are taken.
        private Entry?[] _slots = new Entry?[256];
        private long _poll;

        public int Count { get; private set; }

        public void CountPoll() => ++_poll;

        public unsafe string Get(byte* text)
        {
            if (*text == 0) return "";
            Span<byte> bytes = Native.BytesOf(text);
            ref Entry? slot = ref SlotOf(bytes);
            if (slot == null) ++Count;
            Entry entry = slot ??= new Entry(bytes.ToArray());
            entry.LastPoll = _poll;
            if (2 * Count > _slots.Length) Rebuild();
            return entry.Text;
        }

        private ref Entry? SlotOf(Span<byte> bytes)
        {
            // HashCode is seeded at random, so other players cannot choose texts that collide.
            var hash = new HashCode();
            foreach (byte each in bytes) hash.Add((int)each);
            for (int i = hash.ToHashCode(); ; ++i)
            {
                ref Entry? slot = ref _slots[i & (_slots.Length - 1)];
                if (slot == null || bytes.SequenceEqual(slot.Bytes)) return ref slot;
            }
        }

        private void Rebuild()
        {
            Entry?[] kept = Array.FindAll(_slots, entry => entry != null && _poll - entry.LastPoll < KeptPolls);
            int length = 256;
            while (length < 4 * kept.Length) length *= 2;
            (_slots, Count) = (new Entry?[length], kept.Length);
            foreach (Entry? entry in kept) SlotOf(entry!.Bytes) = entry;
        }
    }
}
