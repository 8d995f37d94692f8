// The components and the manual's scripts, in the stand-in for Unity's editor.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Text;
using Temperament;
using UnityEngine;
using UnityEngine.AI;
using UnityStandIn;
using Object = UnityEngine.Object;

internal static partial class Tests
{
    public static void ComponentsFollowTheirObjects()
    {
        CrowdHost host = AddHost();
        Mind mind = AddMind();
        Editor.Play();
        Func<string> heard = Listen(mind);
        Editor.Frame(0);
        Equal("", heard());
        Equal("Start", Frame(heard));
        byte[] save = host.Crowd.Save();
        AgentId agent = mind.Agent;
        mind.enabled = false;
        Equal("Stop", Frame(heard));
        mind.enabled = true;
        Equal("Start", Frame(heard));

        host.Restore(save);
        mind.Adopt(agent);
        Equal("Start", Frame(heard));
        host.packedFiles[0].contents.bytes = Encoding.UTF8.GetBytes(Project.Replace("test: \"fear > 0.5", "test: \"fear < 0.5"));
        host.Reload();
        Equal("Stop Start", Frame(heard));
        Object.Destroy(mind.gameObject);
        Editor.Frame(0.1f);
        Equal(0, host.Crowd.Agents().Length);
    }

    public static void AMindThatOutlivesItsHostGetsAnAgentOfItsOwn()
    {
        AddHost();
        Mind companion = AddMind(), local = null;
        Editor.Play();
        Object.DontDestroyOnLoad(companion.gameObject);
        var commands = new List<Command>();
        companion.Commanded += commands.Add;
        Editor.Frame(0.1f);
        AgentId before = companion.Agent;

        Editor.LoadScene(() => { });
        Editor.Frame(0.1f);
        Throws<InvalidOperationException>(() => companion.Crowd.Think());
        Editor.LoadScene(() => { AddHost(); local = AddMind("idler"); });
        Equal(before, local.Agent);
        companion.enabled = false;
        Equal(false, IsSuspended(local));
        companion.enabled = true;
        Editor.Frame(0.1f);
        Equal("Start Stop Start", string.Join(" ", commands.Select(command => command.Kind)));
        Equal(commands[0].Ticket, commands[1].Ticket);
        Equal(commands[0].Action, commands[1].Action);
        Equal(StopReason.Removed, commands[1].Reason);
        Equal(local.Crowd.Definitions.Character("guard"), companion.Crowd.CharacterOf(companion.Agent));

        Object.Destroy(companion.gameObject);
        Editor.Frame(0.1f);
        Equal(local.Agent, local.Crowd.Agents().Single());
    }

    public static void FeelingsCanBeTakenToTheNextScene()
    {
        AddHost();
        Mind companion = AddMind(), stranger = AddMind("idler"), last = AddMind();
        Editor.Play();
        foreach (Mind mind in new[] { companion, stranger, last }) Object.DontDestroyOnLoad(mind.gameObject);
        Editor.Frame(0.1f);
        KeyId health = companion.Crowd.Definitions.Key("health");
        companion.Crowd.Set(companion.Agent, health, 7f);
        byte[] bytes = companion.Crowd.Extract(companion.Agent);
        Editor.Frame(0.1f);

        CrowdHost next = null;
        Editor.LoadScene(() => next = AddHost(Project.Replace("idler", "loafer")));
        companion.Adopt(companion.Crowd.Insert(bytes));
        Editor.Frame(0.1f);
        Logged("`idler`");
        Equal(2, next.Crowd.Agents().Length);
        Equal(7f, next.Crowd.Number(companion.Agent, health));
    }

    public static void AStopThatTheHostHadNotDeliveredStillArrives()
    {
        CrowdHost host = AddHost();
        Mind extracted = AddMind(), late = AddMind();
        late.enabled = false;
        Editor.Play();
        foreach (Mind mind in new[] { extracted, late }) Object.DontDestroyOnLoad(mind.gameObject);
        Func<string> heard = Listen(extracted), lateHeard = Listen(late);
        Equal("Start", Frame(heard));
        byte[] bytes = host.Crowd.Extract(extracted.Agent);
        // This one's start is not delivered either, so it has nothing to stop.
        late.enabled = true;
        Equal(false, IsSuspended(late));
        host.Crowd.Tick(0.1);

        Editor.LoadScene(() => AddHost());
        extracted.Adopt(extracted.Crowd.Insert(bytes));
        Equal("Stop Start", Frame(heard));
        Equal("Start", lateHeard());
    }

    public static void AMindThatOneHostRefusesIsStoppedAndJoinsTheNext()
    {
        AddHost();
        Mind companion = AddMind();
        Editor.Play();
        Object.DontDestroyOnLoad(companion.gameObject);
        Func<string> heard = Listen(companion);
        Equal("Start", Frame(heard));

        Editor.LoadScene(() => AddHost(Project.Replace("guard", "sentry")));
        Equal("Stop", Frame(heard));
        Logged("`guard`");
        Equal("", Frame(heard));
        Editor.LoadScene(() => AddHost());
        Equal("Start", Frame(heard));
    }

    public static void AHandlerThatThrowsHoldsUpNoOtherMind()
    {
        AddHost();
        Mind broken = AddMind(), sound = AddMind();
        Editor.Play();
        broken.Commanded += command => { throw new InvalidOperationException("no animator"); };
        Equal("Start", Frame(Listen(sound)));
        Logged("no animator");
    }

    public static void ASaveDoesNotChangeWhichWayIsUp()
    {
        CrowdHost host = AddHost();
        Editor.Play();
        using (Crowd flat = Start()) host.Restore(flat.Save());
        Equal(true, host.Crowd.Request("settings").Contains("\"y_is_up\":true"));
    }

    public static void ASecondPlayStartsAfresh()
    {
        CrowdHost host = AddHost();
        Mind mind = AddMind(), pooled = AddMind();
        pooled.gameObject.SetActive(false);
        EarlyScript early = mind.gameObject.AddComponent<EarlyScript>();
        for (int play = 0; play < 3; play++)
        {
            early.Starts = 0;
            Editor.Play();
            Equal(0.0, host.Crowd.Now);
            Equal(true, IsSuspended(pooled));
            Editor.Frame(0.1f);
            Equal(1, early.Starts);
            Equal(2, host.Crowd.Agents().Length);
            Editor.Stop();
            Equal(0, (int)tm_live_handles());
        }
    }

    public static void ADisabledMindsAgentIsSuspended()
    {
        CrowdHost host = AddHost();
        Mind off = AddMind(), inactive = AddMind(), on = AddMind();
        off.enabled = false;
        inactive.gameObject.SetActive(false);
        Editor.Play();
        Func<string> heard = Listen(off);
        AgentId sleeping = off.Agent, running = on.Agent;
        Equal("True True False", $"{IsSuspended(off)} {IsSuspended(inactive)} {IsSuspended(on)}");
        Equal("", Frame(heard));

        host.Restore(host.Crowd.Save());
        off.Adopt(running);
        Throws<ArgumentException>(() => on.Adopt(running));
        on.Adopt(sleeping);
        Throws<InvalidOperationException>(() => on.Adopt(sleeping));
        Equal("True False", $"{IsSuspended(off)} {IsSuspended(on)}");
        Equal("Start Stop", Frame(heard));
        off.enabled = true;
        Equal("Start", Frame(heard));
    }

    public static void AMindThatNeverWokeLeavesNoAgent()
    {
        CrowdHost host = AddHost();
        Mind pooled = AddMind();
        pooled.gameObject.SetActive(false);
        Editor.Play();
        AgentId agent = pooled.Agent;
        Object.Destroy(pooled.gameObject);
        Editor.Frame(0.1f);
        Editor.Frame(0.1f);
        Equal(false, host.Crowd.Contains(agent));
    }

    public static void AMindKeepsToTheHostThatItJoined()
    {
        CrowdHost first = AddHost(), second = AddHost();
        Mind mind = AddMind(), other = AddMind();
        other.host = second;
        Editor.Play();
        Editor.Frame(0.1f);
        mind.host = second;
        Equal(first.Crowd, mind.Crowd);
        mind.enabled = false;
        Equal("True False", $"{IsSuspended(mind)} {IsSuspended(other)}");
    }

    public static void TransformsAreReported()
    {
        CrowdHost host = AddHost();
        Mind[] minds = Enumerable.Range(0, 40).Select(index => AddMind()).ToArray();
        Mind last = minds[39];
        last.transform.position = new Vector3(1, 2, 3);
        minds[1].reportsPosition = minds[2].reportsFacing = false;
        Editor.Play();
        Crowd crowd = host.Crowd;
        Equal(new Position(1, 2, 3), PositionOf(last).Position);
        crowd.Remove(minds[0].Agent);
        last.transform.position = new Position(4, 5, 6);
        last.transform.forward = new Vector3(-1, 0, 0);
        Editor.Frame(0.1f);
        Equal(new Position(4, 5, 6), PositionOf(last).Position);
        Equal(new Position(-1, 0, 0), crowd.Facing(last.Agent));
        Equal(ValueKind.Nothing, PositionOf(minds[1]).Kind);
        Equal(null, crowd.Facing(minds[2].Agent));
        Equal(true, crowd.Request("settings").Contains("\"y_is_up\":true"));

        var lateUpdate = (Action)Delegate.CreateDelegate(typeof(Action), host, "LateUpdate");
        Equal(0, Garbage(lateUpdate));
    }

    public static void FlatAndOlderScenesKeepTheirAxes()
    {
        Editor.Play();
        foreach (bool flat in new[] { false, true })
        {
            CrowdHost host = null;
            Mind mind = null;
            Editor.LoadScene(() => { host = AddHost(); mind = AddMind(); });
            if (flat) host.tracking = Tracking.World2D;
            mind.transform.position = new Vector3(1, 2, 0);
            mind.Crowd.SetPosition(mind.Agent, new Position(7, 7));
            Editor.Frame(0.1f);
            Equal(flat ? new Position(1, 2) : new Position(7, 7), PositionOf(mind).Position);
            Equal(flat ? new Position(1, 0) : (Position?)null, mind.Crowd.Facing(mind.Agent));
            Equal(true, mind.Crowd.Request("settings").Contains("\"y_is_up\":false"));
        }
    }

    public static void PackedFilesMayBeBinary()
    {
        CrowdHost host = AddHost(@"(
            maps: {""cave"": (rows: [""..""], layers: {""light"": Png(""maps/cave.png"")})},
            values: {""way"": ""route_cost(goal)""}, blackboard: {""goal"": Position},
            characters: {""guard"": (step_cost: ""1 + 9 * light"")},
        )");
        // A black pixel and a white one.
        const string Png = "iVBORw0KGgoAAAANSUhEUgAAAAIAAAABCAAAAADRSSBWAAAAC0lEQVR4nGNg+A8AAQIBAEK+vGgAAAAASUVORK5CYII=";
        var image = new CrowdHost.PackedFile { path = "ai/maps/cave.png", contents = new TextAsset { bytes = Convert.FromBase64String(Png) } };
        host.packedFiles = new[] { host.packedFiles[0], image };
        Mind mind = AddMind();
        Editor.Play();
        Definitions names = host.Crowd.Definitions;
        host.Crowd.SetMap(mind.Agent, names.Map("cave"));
        host.Crowd.Set(mind.Agent, names.Key("goal"), new Vector3(1, 0, 0));
        Equal(10f, host.Crowd.Number(mind.Agent, names.Key("way")));
    }

    public static void MistakesInASceneAreNamed()
    {
        Editor.Play();
        AddMind();
        Editor.Frame(0.1f);
        Logged("needs a CrowdHost");
        CrowdHost host = AddHost();
        AddMind("gaurd");
        Editor.Frame(0.1f);
        Logged("did you mean `guard`");
        Equal(true, Editor.Warnings.Single().Contains("nothing reads the key `foes`"));
        host.packedFiles[0].contents.bytes = Encoding.UTF8.GetBytes("(trates: {})");
        host.Reload();
        Logged("main.ron:1:2");
        host.packedFiles[0].contents = null;
        Equal(true, Throws<InvalidOperationException>(host.Reload).Message.Contains("ai/main.ron"));
        host.packedFiles = new CrowdHost.PackedFile[0];
        Application.streamingAssetsPath = "jar:file:///game.apk!/assets";
        Equal(true, Throws<InvalidOperationException>(host.Reload).Message.Contains("Packed Files"));
    }

    public static void TheManualsWalkerGoesRoundTheWall()
    {
        CrowdHost host = new GameObject().AddComponent<CrowdHost>();
        host.gameObject.AddComponent<LiveLink>().host = host;
        Walker walker = AddMind("walker").gameObject.AddComponent<Walker>();
        for (int play = 0; play < 2; play++)
        {
            Editor.Play();
            List<Vector3> trail = Trail(walker);
            Equal(true, trail.IndexOf(new Vector3(2, 0, 2)) > trail.IndexOf(new Vector3(2, 0, 0)) && trail.Contains(new Vector3(2, 0, 0)));
            Equal(false, trail.Any(at => at.z > 0.5 && at.z < 1.5 && at.x > 0.5 && at.x < 3.5));
            Editor.Stop();
        }
    }

    public static void TheManualsLevelHandsOverItsNavmesh()
    {
        NavMesh.Baked = new NavMeshTriangulation
        {
            vertices = new[] { new Vector3(-1, 0, -1), new Vector3(9, 0, -1), new Vector3(-1, 0, 9) },
            indices = new[] { 0, 1, 2 },
        };
        CrowdHost host = AddHost(Watch);
        host.gameObject.AddComponent<Level>().host = host;
        Mind mind = AddMind("walker");
        Walker walker = mind.gameObject.AddComponent<Walker>();
        Editor.Play();
        host.Crowd.Set(mind.Agent, host.Crowd.Definitions.Key("spot"), new Vector3(0, 0, 6));
        Equal(5.0, Math.Round(Trail(walker).Last().z, 2));
    }

    public static void AMeshThatIsAddedByNameHasPlaces()
    {
        CrowdHost host = new GameObject().AddComponent<CrowdHost>();
        Walker walker = AddMind("walker").gameObject.AddComponent<Walker>();
        Editor.Play();
        host.Crowd.Request("add_map", @"{""name"": ""yard"", ""data"": {
            ""shape"": {""mesh"": {""vertices"": [[-1, 0, -1], [9, 0, -1], [-1, 0, 9]], ""polygons"": [[0, 1, 2]]}},
            ""axes"": [""X"", ""Z""], ""places"": [[""gate"", [3, 0, 0]], [""well"", [0, 0, 3]]]}}");
        List<Vector3> trail = Trail(walker);
        Equal(true, trail.Contains(new Vector3(3, 0, 0)) && trail.Contains(new Vector3(0, 0, 3)));
    }

    public static void TheManualsEyesSeeThePlayer()
    {
        CrowdHost host = AddHost(Watch);
        Mind mind = AddMind();
        mind.gameObject.AddComponent<Eyes>();
        Player player = new GameObject().AddComponent<Player>();
        player.host = host;
        Physics.Blocks = (start, end) => start.y > 1 && end.x > 1;
        Editor.Play();
        Func<Vector3, bool> isVisibleAt = place =>
        {
            player.transform.position = place;
            for (int frame = 0; frame < 20; frame++) Editor.Frame(0.1f);
            return host.Crowd.ExplainSightAsJson(mind.Agent, Player.Id).Contains("\"is_visible\":true");
        };
        Equal(true, isVisibleAt(new Vector3(0, 0, 3)));
        Equal(false, isVisibleAt(new Vector3(0, 0, -3)));
        Equal(false, isVisibleAt(new Vector3(2, 0, 2)));
    }

    public static void TheManualsGuardRunsAway()
    {
        new GameObject().AddComponent<CrowdHost>().project = System.IO.Path.GetFullPath("trees/gatehouse");
        Mind mind = AddMind("recruit");
        Guard guard = mind.gameObject.AddComponent<Guard>();
        Editor.Play();
        Editor.Frame(0.1f);
        guard.Threaten(0.8f);
        Editor.Frame(0.1f);
        Equal(mind.Crowd.Definitions.Action("run_away"), mind.Crowd.RunningActions(mind.Agent).Single().Action);
        guard.ReachedSafety();
        Equal(0, mind.Crowd.RunningActions(mind.Agent).Length);
    }

    /// <summary>Uses its mind before the host's Awake and after its OnDestroy, and never unsubscribes.</summary>
    [DefaultExecutionOrder(-200)]
    private sealed class EarlyScript : MonoBehaviour
    {
        internal int Starts;
        private AgentId agent;

        private void Awake()
        {
            agent = GetComponent<Mind>().Agent;
            GetComponent<Mind>().Commanded += command => Starts++;
        }

        private void OnDestroy() => Equal(agent, GetComponent<Mind>().Agent);
    }

    /// <summary>Runs a test once for each order in which a scene may unload. An error in the console fails it.</summary>
    private static void RunInEditor(MethodInfo test, string streamingAssets)
    {
        foreach (bool backwards in new[] { false, true })
        {
            Application.streamingAssetsPath = streamingAssets;
            Editor.UnloadsBackwards = backwards;
            Editor.Errors.Clear();
            Editor.Warnings.Clear();
            try { test.Invoke(null, null); }
            finally { Editor.Close(); }
            Equal("", string.Join("\n", Editor.Errors));
        }
    }

    private static CrowdHost AddHost(string project = Project)
    {
        CrowdHost host = new GameObject().AddComponent<CrowdHost>();
        var asset = new TextAsset { bytes = Encoding.UTF8.GetBytes(project) };
        host.packedFiles = new[] { new CrowdHost.PackedFile { path = "ai/main.ron", contents = asset } };
        return host;
    }

    private static Mind AddMind(string character = "guard")
    {
        Mind mind = new GameObject().AddComponent<Mind>();
        mind.character = character;
        return mind;
    }

    /// <summary>Gives what takes the kinds of the commands that a mind has had since the last time.</summary>
    private static Func<string> Listen(Mind mind)
    {
        var kinds = new List<CommandKind>();
        mind.Commanded += command => kinds.Add(command.Kind);
        return () =>
        {
            string heard = string.Join(" ", kinds);
            kinds.Clear();
            return heard;
        };
    }

    private static string Frame(Func<string> heard)
    {
        Editor.Frame(0.1f);
        return heard();
    }

    private static List<Vector3> Trail(Walker walker)
    {
        var trail = new List<Vector3>();
        for (int frame = 0; frame < 100; frame++)
        {
            Editor.Frame(0.1f);
            trail.Add(walker.transform.position);
        }
        return trail;
    }

    private static bool IsSuspended(Mind mind) => bool.Parse(mind.Crowd.Request("is_suspended", $"{{\"agent\": {mind.Agent.Bits}}}"));

    private static Value PositionOf(Mind mind) => mind.Crowd.Get(mind.Agent, mind.Crowd.Definitions.Key("position"));

    private static void Logged(string words)
    {
        string error = Editor.Errors.Single();
        if (!error.Contains(words)) throw new Exception($"expected \"{words}\" in: {error}");
        Editor.Errors.Clear();
    }
}
