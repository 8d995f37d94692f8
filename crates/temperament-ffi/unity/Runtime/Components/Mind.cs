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
        /// <summary>Whether a host that tracks transforms reports this one's position.</summary>
        public bool reportsPosition = true;
        /// <summary>Whether it reports the facing too. An agent that has never had one sees all round.</summary>
        public bool reportsFacing = true;

        private readonly PerPlay<State> perPlay = new PerPlay<State>();

        private sealed class State
        {
            // An id means something only in the crowd that gave it, so the two are set together.
            internal AgentId? Agent;
            internal CrowdHost Owner;
            // For the actions that ran when the owner was destroyed.
            internal Command[] OwedStops = Array.Empty<Command>();
            internal Action<Command> Commanded;
            internal bool IsDestroyed;
        }

        /// <summary>Raised for each of this agent's commands.</summary>
        public event Action<Command> Commanded
        {
            add { Now.Commanded += value; }
            remove { Now.Commanded -= value; }
        }

        /// <summary>The crowd that it is in.</summary>
        public Crowd Crowd => Host.Crowd;

        /// <summary>
        /// Its agent, which is spawned on first use or at Start, so a script can set the character first. A mind that
        /// outlives its host gets a new one from the next host.
        /// </summary>
        public AgentId Agent
        {
            get
            {
                // With no next host it keeps the old id, which scripts still read while their scene unloads.
                if (!Now.Agent.HasValue || (IsStranded && FindHost())) Spawn();
                return Now.Agent.GetValueOrDefault();
            }
        }

        // isActiveAndEnabled is tied to OnEnable, which another script's Awake may come before.
        internal bool IsOn => enabled && gameObject.activeInHierarchy;

        internal bool IsStranded => Now.Agent.HasValue && Now.Owner.IsDestroyed && !Now.IsDestroyed;

        private State Now => perPlay.Value;

        private bool KeepsAgent => Now.Agent.HasValue && !IsStranded;

        private CrowdHost Host
        {
            get
            {
                if (KeepsAgent) return Now.Owner;
                if (FindHost()) return host;
                throw new InvalidOperationException("A Mind needs a CrowdHost in the scene.");
            }
        }

        /// <summary>
        /// Takes over an agent from a save, and raises a start for each action that it is running. The agent is
        /// suspended if this mind is disabled, and goes on if it is not.
        /// </summary>
        public void Adopt(AgentId restored)
        {
            if (KeepsAgent) throw new InvalidOperationException("This Mind already has an agent.");
            Command[] starts = Crowd.RunningActions(restored);
            Join(restored, IsOn);
            foreach (Command start in starts) Receive(start);
        }

        internal void Spawn()
        {
            // This throws on a destroyed mind, and must do so before there is an agent to leave behind.
            bool isOn = IsOn;
            Join(Host.Spawn(this), isOn);
        }

        internal void Release() => Now.Agent = null;

        // The stops wait for the next host. Most minds are about to be destroyed too, and their bodies may be gone.
        internal void Strand(Command[] stops) => Now.OwedStops = stops;

        internal void SendOwedStops()
        {
            Command[] stops = Now.OwedStops;
            Now.OwedStops = Array.Empty<Command>();
            foreach (Command stop in stops) Receive(stop);
        }

        // As with Unity's own messages, a handler that throws must not hold up other objects.
        internal void Receive(Command command)
        {
            try
            {
                Now.Commanded?.Invoke(command);
            }
            catch (Exception failure)
            {
                Debug.LogException(failure, this);
            }
        }

        private void Join(AgentId agent, bool isOn)
        {
            CrowdHost owner = Host;
            owner.Bind(this, agent);
            Now.Agent = agent;
            Now.Owner = owner;
            owner.Suspend(agent, !isOn);
            SendOwedStops();
        }

        private bool FindHost()
        {
            if (host != null && !host.IsDestroyed) return true;
#if UNITY_2022_3_OR_NEWER
            host = FindAnyObjectByType<CrowdHost>();
#else
            host = FindObjectOfType<CrowdHost>();
#endif
            return host != null && !host.IsDestroyed;
        }

        private void Start()
        {
            if (!Now.Agent.HasValue) Spawn();
        }

        private void OnEnable()
        {
            if (Now.Agent.HasValue) Now.Owner.Suspend(Now.Agent.Value, false);
        }

        private void OnDisable()
        {
            if (Now.Agent.HasValue) Now.Owner.Suspend(Now.Agent.Value, true);
        }

        private void OnDestroy()
        {
            Now.IsDestroyed = true;
            Now.Commanded = null;
            if (Now.Agent.HasValue) Now.Owner.Dismiss(Now.Agent.Value);
        }
    }
}
