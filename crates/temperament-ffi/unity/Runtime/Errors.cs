using System;

namespace Temperament
{
    /// <summary>Why a call was refused. Later releases may add reasons.</summary>
    public enum ErrorCode
    {
        /// <summary>Something that was needed was null.</summary>
        Null = Native.TM_ERROR_NULL,
        /// <summary>The native object is gone.</summary>
        StaleHandle = Native.TM_ERROR_STALE_HANDLE,
        /// <summary>The agent was removed.</summary>
        StaleAgent = Native.TM_ERROR_STALE_AGENT,
        /// <summary>The project has faults. The message lists them, each with its file, line and column.</summary>
        Project = Native.TM_ERROR_PROJECT,
        /// <summary>The project defines no such name or id.</summary>
        UnknownName = Native.TM_ERROR_UNKNOWN_NAME,
        /// <summary>The entity was never added, or was removed.</summary>
        UnknownEntity = Native.TM_ERROR_UNKNOWN_ENTITY,
        /// <summary>A value was of another type than its key or parameter.</summary>
        WrongType = Native.TM_ERROR_WRONG_TYPE,
        /// <summary>Any other argument was refused, such as a number that is not finite.</summary>
        Invalid = Native.TM_ERROR_INVALID,
        /// <summary>The save is damaged or from a later release.</summary>
        Save = Native.TM_ERROR_SAVE,
        /// <summary>A bug in the library. The crowd can only be disposed of.</summary>
        Panic = Native.TM_ERROR_PANIC,
    }

    /// <summary>A call that the engine refused.</summary>
    public sealed class TemperamentException : Exception
    {
        internal TemperamentException(ErrorCode code, string message) : base(message) { Code = code; }

        /// <summary>The kind of refusal.</summary>
        public ErrorCode Code { get; }
    }
}
