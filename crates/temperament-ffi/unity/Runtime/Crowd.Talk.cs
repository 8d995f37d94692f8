using System;
using System.Collections.Generic;
using static Temperament.Interop;

namespace Temperament
{
    /// <summary>How a claim stands.</summary>
    public enum ClaimVerdictKind
    {
        /// <summary>Nothing that the agent knows bears on it, so decline to say it.</summary>
        Unknown = Native.TM_CLAIM_UNKNOWN,
        /// <summary>It is so.</summary>
        Supported = Native.TM_CLAIM_SUPPORTED,
        /// <summary>It is not so.</summary>
        Contradicted = Native.TM_CLAIM_CONTRADICTED,
    }

    /// <summary>Where a fact comes from. Later releases may add sources.</summary>
    public enum FactSource
    {
        /// <summary>The claim is unknown.</summary>
        None = 0,
        /// <summary>The project's facts, the world's blackboard or an entity's field.</summary>
        World = Native.TM_FACT_SOURCE_WORLD,
        /// <summary>What the agent has learned, or remembers of a person.</summary>
        Memory = Native.TM_FACT_SOURCE_MEMORY,
        /// <summary>The project's lore.</summary>
        Lore = Native.TM_FACT_SOURCE_LORE,
        /// <summary>The character's brief.</summary>
        Brief = Native.TM_FACT_SOURCE_BRIEF,
    }

    /// <summary>The answer to a claim.</summary>
    public sealed class ClaimVerdict
    {
        private readonly string text;

        internal ClaimVerdict(Native.TmClaimVerdict plain, Value[] truth, string text)
        {
            Kind = (ClaimVerdictKind)plain.kind;
            Source = (FactSource)plain.source;
            Truth = truth;
            this.text = text;
        }

        /// <summary>How the claim stands.</summary>
        public ClaimVerdictKind Kind { get; }
        /// <summary>What supports or contradicts it.</summary>
        public FactSource Source { get; }
        /// <summary>The true values of a contradicted claim.</summary>
        public IReadOnlyList<Value> Truth { get; }

        /// <summary>The verdict in words.</summary>
        public override string ToString() => text;
    }

    public sealed unsafe partial class Crowd
    {
        /// <summary>Checks a claim against the world, the agent's memory, the lore and its brief.</summary>
        public ClaimVerdict CheckClaim(AgentId agent, string subject, string relation, Value value)
        {
            Native.TmClaimVerdict* lent;
            CheckKeeping(Native.tm_agent_check_claim(handle, agent.Bits, Utf8(subject), Utf8(relation), codec.Write(value), out lent));
            var truth = new Value[(int)lent->truth_count];
            for (int index = 0; index < truth.Length; index++) truth[index] = codec.Read(lent->truth[index]);
            var verdict = new ClaimVerdict(*lent, truth, codec.Read(lent->text, Length(lent->text)));
            GC.KeepAlive(handle);
            return verdict;
        }

        /// <summary>Sums up an agent for a text generator's prompt, as it speaks to a person and answers some words.</summary>
        public string Summary(AgentId agent, EntityId? person = null, string heard = null) =>
            Text((byte* buffer, UIntPtr room, out UIntPtr size) =>
            {
                ulong bits = person.GetValueOrDefault().Bits;
                byte[] words = heard == null ? null : Utf8(heard);
                return Native.tm_agent_summary(handle, agent.Bits, person.HasValue ? &bits : null, words, buffer, room, out size);
            });

        /// <summary>The authored lines with which an agent could carry out a tactic, as a JSON array of strings.</summary>
        public string LinesAsJson(AgentId agent, TacticId tactic, EntityId? person = null, string heard = "") =>
            Text((byte* buffer, UIntPtr room, out UIntPtr size) =>
            {
                ulong bits = person.GetValueOrDefault().Bits;
                ulong* whom = person.HasValue ? &bits : null;
                return Native.tm_agent_lines_json(handle, agent.Bits, tactic.Bits, whom, Utf8(heard), buffer, room, out size);
            });

        /// <summary>The name of an agent's stance toward a person.</summary>
        public string Stance(AgentId agent, EntityId person) =>
            Text((byte* buffer, UIntPtr room, out UIntPtr size) => Native.tm_agent_stance(handle, agent.Bits, person.Bits, buffer, room, out size));

        /// <summary>All that an agent holds for or against a person, as a JSON object.</summary>
        public string RelationshipAsJson(AgentId agent, EntityId person) =>
            Text((byte* buffer, UIntPtr room, out UIntPtr size) => Native.tm_agent_relationship_json(handle, agent.Bits, person.Bits, buffer, room, out size));

        /// <summary>An agent's relationship with everyone whom it remembers, as a JSON array.</summary>
        public string RelationshipsAsJson(AgentId agent) =>
            Text((byte* buffer, UIntPtr room, out UIntPtr size) => Native.tm_agent_relationships_json(handle, agent.Bits, buffer, room, out size));

        /// <summary>An agent's trust in a person, from 0 to 1.</summary>
        public float Trust(AgentId agent, EntityId person)
        {
            float trust;
            Check(Native.tm_agent_trust(handle, agent.Bits, person.Bits, out trust));
            return trust;
        }
    }
}
