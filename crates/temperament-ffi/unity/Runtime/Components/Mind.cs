using System;
using UnityEngine;

namespace Temperament
{
    /// <summary>Makes a game object an agent. Disabling it suspends the agent, and destroying it removes the agent.</summary>
    [AddComponentMenu("Temperament/Mind")]
    [DisallowMultipleComponent]
    public sealed class Mind : MonoBehaviour
    {
        /// <summary>Its name in the project's characters.</summary>
        public string character = "";
        /// <summary>The crowd to join. If it is empty, the scene is searched for one.</summary>
        public CrowdHost host;

        private AgentId? agent;

        /// <summary>Raised for each of this agent's commands.</summary>
        public event Action<Command> Commanded;

        /// <summary>The crowd that it is in.</summary>
        public Crowd Crowd => Host.Crowd;

        /// <summary>Its agent, which is spawned on first use or at Start, so a script can set the character first.</summary>
        public AgentId Agent => agent ?? (agent = Host.Bind(this, Crowd.Spawn(character))).Value;

        private CrowdHost Host
        {
            get
            {
#if UNITY_2022_2_OR_NEWER
                if (host == null) host = FindAnyObjectByType<CrowdHost>();
#else
                if (host == null) host = FindObjectOfType<CrowdHost>();
#endif
                if (host == null) throw new InvalidOperationException("A Mind needs a CrowdHost in the scene.");
                return host;
            }
        }

        /// <summary>Takes over an agent from a save, and raises a start for each action that it is running.</summary>
        public void Adopt(AgentId restored)
        {
            if (agent.HasValue) throw new InvalidOperationException("This Mind already has an agent.");
            Command[] starts = Crowd.RunningActions(restored);
            agent = Host.Bind(this, restored);
            foreach (Command start in starts) Receive(start);
        }

        internal void Release() => agent = null;

        internal void Receive(Command command) => Commanded?.Invoke(command);

        private void Start() => agent = Agent;

        private void OnEnable()
        {
            if (agent.HasValue) host.Suspend(agent.Value, false);
        }

        private void OnDisable()
        {
            if (agent.HasValue) host.Suspend(agent.Value, true);
        }

        private void OnDestroy()
        {
            if (agent.HasValue) host.Dismiss(agent.Value);
        }
    }
}
