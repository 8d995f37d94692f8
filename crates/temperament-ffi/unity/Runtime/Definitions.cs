using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using static Temperament.Interop;

namespace Temperament
{
    /// <summary>A loaded project. Crowds keep their own share of it, so it can be disposed of at any time.</summary>
    public sealed unsafe class Definitions : IDisposable
    {
        // An id depends on its name alone, so one table serves every kind.
        private readonly ConcurrentDictionary<ulong, string> names = new ConcurrentDictionary<ulong, string>();

        internal Definitions(DefinitionsHandle handle) { Handle = handle; }

        internal DefinitionsHandle Handle { get; set; }

        /// <summary>Loads one .ron file, or a folder with every .ron file below it.</summary>
        public static Definitions Load(string path)
        {
            CheckVersion();
            DefinitionsHandle handle;
            Check(Native.tm_definitions_load(Utf8(path), out handle));
            return new Definitions(handle);
        }

        /// <summary>Loads a file or folder from among these paths and contents. By default it takes them all.</summary>
        public static Definitions Load(IReadOnlyDictionary<string, byte[]> files, string path = "")
        {
            if (files == null) throw new ArgumentNullException(nameof(files));
            CheckVersion();
            var pins = new List<GCHandle>();
            try
            {
                var packed = new List<Native.TmFile>();
                foreach (KeyValuePair<string, byte[]> file in files)
                {
                    if (file.Value == null) throw new ArgumentException($"{file.Key} has no contents.", nameof(files));
                    var size = (UIntPtr)file.Value.Length;
                    packed.Add(new Native.TmFile { path = Pin(Utf8(file.Key), pins), bytes = Pin(file.Value, pins), size = size });
                }
                DefinitionsHandle handle;
                fixed (Native.TmFile* start = packed.ToArray())
                    Check(Native.tm_definitions_load_memory(start, (UIntPtr)packed.Count, Utf8(path), out handle));
                return new Definitions(handle);
            }
            finally
            {
                foreach (GCHandle pin in pins) pin.Free();
            }
        }

        /// <summary>What loading found suspicious but not wrong. Empty if there was nothing.</summary>
        public string Warnings =>
            Text((byte* buffer, UIntPtr room, out UIntPtr size) => Native.tm_definitions_warnings(Handle, buffer, room, out size));

        /// <summary>The id of the action with this name. Look it up once, and keep it.</summary>
        public ActionId Action(string name) => new ActionId(Find(Native.TM_NAME_ACTION, name));
        /// <summary>The id of the character with this name. Look it up once, and keep it.</summary>
        public CharacterId Character(string name) => new CharacterId(Find(Native.TM_NAME_CHARACTER, name));
        /// <summary>The id of the event with this name. Look it up once, and keep it.</summary>
        public EventId Event(string name) => new EventId(Find(Native.TM_NAME_EVENT, name));
        /// <summary>The id of the field with this name. Look it up once, and keep it.</summary>
        public FieldId Field(string name) => new FieldId(Find(Native.TM_NAME_FIELD, name));
        /// <summary>The id of the key with this name. Look it up once, and keep it.</summary>
        public KeyId Key(string name) => new KeyId(Find(Native.TM_NAME_KEY, name));
        /// <summary>The id of the map with this name. Look it up once, and keep it.</summary>
        public MapId Map(string name) => new MapId(Find(Native.TM_NAME_MAP, name));
        /// <summary>The id of the tactic with this name. Look it up once, and keep it.</summary>
        public TacticId Tactic(string name) => new TacticId(Find(Native.TM_NAME_TACTIC, name));

        /// <summary>The id of a group. Groups need no definition.</summary>
        public static GroupId Group(string name)
        {
            ulong id;
            Check(Native.tm_id(Utf8(name), out id));
            return new GroupId(id);
        }

        /// <summary>The name of this action.</summary>
        public string NameOf(ActionId id) => Name(Native.TM_NAME_ACTION, id.Bits);
        /// <summary>The name of this character.</summary>
        public string NameOf(CharacterId id) => Name(Native.TM_NAME_CHARACTER, id.Bits);
        /// <summary>The name of this event.</summary>
        public string NameOf(EventId id) => Name(Native.TM_NAME_EVENT, id.Bits);
        /// <summary>The name of this field.</summary>
        public string NameOf(FieldId id) => Name(Native.TM_NAME_FIELD, id.Bits);
        /// <summary>The name of this key.</summary>
        public string NameOf(KeyId id) => Name(Native.TM_NAME_KEY, id.Bits);
        /// <summary>The name of this map.</summary>
        public string NameOf(MapId id) => Name(Native.TM_NAME_MAP, id.Bits);
        /// <summary>The name of this tactic.</summary>
        public string NameOf(TacticId id) => Name(Native.TM_NAME_TACTIC, id.Bits);

        /// <inheritdoc/>
        public void Dispose() => Handle.Dispose();

        private static byte* Pin(byte[] bytes, List<GCHandle> pins)
        {
            pins.Add(GCHandle.Alloc(bytes, GCHandleType.Pinned));
            return (byte*)pins[pins.Count - 1].AddrOfPinnedObject();
        }

        private ulong Find(uint kind, string name)
        {
            ulong id;
            Check(Native.tm_definitions_find(Handle, kind, Utf8(name), out id));
            return id;
        }

        private string Name(uint kind, ulong id)
        {
            string name;
            return names.TryGetValue(id, out name) ? name : names[id] = Fetch(kind, id);
        }

        // Apart from Name, which would otherwise allocate the closure on every call.
        private string Fetch(uint kind, ulong id) =>
            Text((byte* buffer, UIntPtr room, out UIntPtr size) => Native.tm_definitions_name(Handle, kind, id, buffer, room, out size));
    }
}
