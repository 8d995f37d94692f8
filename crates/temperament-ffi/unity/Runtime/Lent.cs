using System;
using System.Collections.Generic;

namespace Temperament
{
    /// <summary>
    /// A list that the crowd lends until its next think; after that, reading it throws. To keep it, copy it.
    /// </summary>
    public readonly struct Lent<T>
    {
        private readonly Lender<T> lender;
        private readonly int start, round;

        internal Lent(Lender<T> lender, int count)
        {
            this.lender = lender;
            start = lender.Items.Count - count;
            round = lender.Round;
            Count = count;
        }

        /// <summary>How many items there are.</summary>
        public int Count { get; }

        /// <summary>One item.</summary>
        public T this[int index]
        {
            get
            {
                if (index < 0 || index >= Count) throw new ArgumentOutOfRangeException(nameof(index));
                if (round != lender.Round)
                    throw new InvalidOperationException("This list was lent only until the crowd's next think; copy it.");
                return lender.Items[start + index];
            }
        }

        /// <summary>Replaces the contents of a list with the items.</summary>
        public void CopyTo(List<T> list)
        {
            list.Clear();
            foreach (T item in this) list.Add(item);
        }

        /// <summary>For foreach, without garbage.</summary>
        public Enumerator GetEnumerator() => new Enumerator(this);

        /// <summary>Goes through the items.</summary>
        public struct Enumerator
        {
            private readonly Lent<T> list;
            private int index;

            internal Enumerator(Lent<T> list) { this.list = list; index = -1; }

            /// <summary>The item reached.</summary>
            public T Current => list[index];
            /// <summary>Goes to the next item, if there is one.</summary>
            public bool MoveNext() => ++index < list.Count;
        }
    }

    internal sealed class Lender<T>
    {
        internal readonly List<T> Items = new List<T>();
        internal int Round;

        internal void TakeBack()
        {
            Items.Clear();
            Round++;
        }
    }
}
