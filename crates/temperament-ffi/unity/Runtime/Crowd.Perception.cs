using System;
using static Temperament.Interop;

namespace Temperament
{
    /// <summary>An event that an agent might attend to.</summary>
    public struct Stimulus
    {
        /// <summary>What happens.</summary>
        public EventId Event;
        /// <summary>Who or what causes it.</summary>
        public EntityId? Source;
        /// <summary>Whom it happens to, if that is not the agent itself.</summary>
        public EntityId? Subject;
        /// <summary>In the order of the event's parameters. It may be null.</summary>
        public Value[] Arguments;
    }

    public sealed unsafe partial class Crowd
    {
        private Native.TmStimulus[] offered = new Native.TmStimulus[0];
        private ulong[] offeredEntities = new ulong[0];
        private Value[] offeredArguments = new Value[0];

        /// <summary>
        /// Offers an agent the first <paramref name="count"/> stimuli. It takes in the few that would move it most, as
        /// many as its attention allows.
        /// </summary>
        public void Perceive(AgentId agent, Stimulus[] stimuli, int count)
        {
            UIntPtr checkedCount = Count(stimuli, count);
            if (offered.Length < count)
            {
                offered = new Native.TmStimulus[count];
                offeredEntities = new ulong[checked(2 * count)];
            }
            Native.TmValue* arguments = WriteArguments(stimuli, count);
            fixed (Native.TmStimulus* start = offered)
            fixed (ulong* entities = offeredEntities)
            {
                for (int index = 0; index < count; index++)
                {
                    Stimulus stimulus = stimuli[index];
                    int given = stimulus.Arguments?.Length ?? 0;
                    start[index] = new Native.TmStimulus
                    {
                        size = (ulong)sizeof(Native.TmStimulus),
                        event_id = stimulus.Event.Bits,
                        source = Put(stimulus.Source, entities + 2 * index),
                        subject = Put(stimulus.Subject, entities + 2 * index + 1),
                        arguments = arguments,
                        argument_count = (UIntPtr)given,
                    };
                    arguments += given;
                }
                CheckKeeping(Native.tm_agent_perceive(handle, agent.Bits, start, checkedCount));
            }
        }

        /// <summary>Writes the arguments of all the stimuli side by side, because the codec holds one list at a time.</summary>
        private Native.TmValue* WriteArguments(Stimulus[] stimuli, int count)
        {
            int total = 0;
            for (int index = 0; index < count; index++)
            {
                Value[] own = stimuli[index].Arguments;
                if (own == null) continue;
                if (offeredArguments.Length - total < own.Length) Array.Resize(ref offeredArguments, checked(2 * (total + own.Length)));
                own.CopyTo(offeredArguments, total);
                total += own.Length;
            }
            return codec.Write(offeredArguments, total);
        }

        private static ulong* Put(EntityId? entity, ulong* place)
        {
            *place = entity.GetValueOrDefault().Bits;
            return entity.HasValue ? place : null;
        }
    }
}
