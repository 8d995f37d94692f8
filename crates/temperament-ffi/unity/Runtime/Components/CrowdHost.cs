using System;
using System.Collections.Generic;
using System.IO;
using UnityEngine;

namespace Temperament
{
    /// <summary>Owns a scene's crowd, ticks it by scaled time, and hands each command to its agent's Mind.</summary>
    [AddComponentMenu("Temperament/Crowd Host")]
    [DefaultExecutionOrder(-100)]
    public sealed class CrowdHost : MonoBehaviour
    {
        /// <summary>One file of a packed project.</summary>
        [Serializable]
        public struct PackedFile
        {
            /// <summary>Where includes find it, such as ai/guard.ron.</summary>
            public string path;
            /// <summary>Its contents. Unity imports a file as text if its name ends in .txt or .bytes.</summary>
            public TextAsset contents;
        }

        /// <summary>The project's file or folder, below StreamingAssets or among the packed files.</summary>
        public string project = "ai";
        /// <summary>If there are any, the project is read from these. Android and the web need them.</summary>
        public PackedFile[] packedFiles = new PackedFile[0];
        /// <summary>The same seed and the same inputs give the same decisions.</summary>
        public ulong seed;

        private readonly Dictionary<AgentId, Mind> minds = new Dictionary<AgentId, Mind>();
        private Crowd crowd;
        private bool destroyed;

        /// <summary>The crowd, which is loaded on first use.</summary>
        public Crowd Crowd
        {
            get
            {
                if (destroyed) throw new ObjectDisposedException(nameof(CrowdHost));
                if (crowd != null) return crowd;
                using (Definitions definitions = Load()) crowd = new Crowd(definitions, seed);
                crowd.Commanded += Deliver;
                return crowd;
            }
        }

        /// <summary>Reads the project again and carries on under it. If it has faults, they are logged instead.</summary>
        [ContextMenu("Reload")]
        public void Reload()
        {
            try
            {
                using (Definitions definitions = Load()) crowd?.Reload(definitions);
            }
            catch (TemperamentException fault) when (fault.Code == ErrorCode.Project)
            {
                Debug.LogError(fault.Message, this);
            }
        }

        /// <summary>Loads a save. Every Mind loses its agent, and should then adopt one from the save.</summary>
        public void Restore(byte[] save)
        {
            Crowd.Restore(save);
            foreach (Mind mind in minds.Values) mind.Release();
            minds.Clear();
        }

        internal AgentId Bind(Mind mind, AgentId agent)
        {
            minds.Add(agent, mind);
            return agent;
        }

        // When a scene unloads, the host may be destroyed before its minds.
        internal void Suspend(AgentId agent, bool suspended)
        {
            if (!destroyed && minds.ContainsKey(agent)) crowd.SetSuspended(agent, suspended);
        }

        internal void Dismiss(AgentId agent)
        {
            if (!destroyed && minds.Remove(agent) && crowd.Contains(agent)) crowd.Remove(agent);
        }

        private Definitions Load()
        {
            var files = new Dictionary<string, byte[]>();
            foreach (PackedFile file in packedFiles) files.Add(file.path, file.contents.bytes);
            Definitions definitions = files.Count > 0
                ? Definitions.Load(files, project)
                : Definitions.Load(Path.Combine(Application.streamingAssetsPath, project));
            Warn(definitions.Warnings);
            return definitions;
        }

        private void Warn(string warnings)
        {
            if (warnings.Length > 0) Debug.LogWarning(warnings, this);
        }

        private void Deliver(Command command)
        {
            Mind mind;
            if (minds.TryGetValue(command.Agent, out mind)) mind.Receive(command);
        }

        // The clock moves before other scripts' Update, and agents think after it, on all that those reported.
        private void Update() => crowd?.Advance(Time.deltaTime);

        private void LateUpdate()
        {
            if (crowd == null) return;
            if (Time.deltaTime > 0) crowd.Think();
            Warn(crowd.TakeWarnings());
            crowd.Dispatch();
        }

        private void OnDestroy()
        {
            destroyed = true;
            crowd?.Dispose();
            crowd = null;
        }
    }
}
