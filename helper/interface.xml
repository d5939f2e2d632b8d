<!DOCTYPE node PUBLIC "-//freedesktop//DTD D-BUS Object Introspection 1.0//EN"
 "http://www.freedesktop.org/standards/dbus/1.0/introspect.dtd">
<node>
  <interface name="org.archipelago.Terminal1.Helper">
    <method name="List">
      <arg name="measure" type="b" direction="in"/>
      <arg name="sessions" type="s" direction="out"/>
    </method>
    <method name="Get">
      <arg name="ref" type="s" direction="in"/>
      <arg name="session" type="s" direction="out"/>
    </method>
    <method name="Create">
      <arg name="request" type="s" direction="in"/>
      <arg name="session" type="s" direction="out"/>
    </method>
    <method name="Rename">
      <arg name="ref" type="s" direction="in"/>
      <arg name="name" type="s" direction="in"/>
    </method>
    <method name="SetPinned">
      <arg name="ref" type="s" direction="in"/>
      <arg name="pinned" type="b" direction="in"/>
    </method>
    <method name="End">
      <arg name="ref" type="s" direction="in"/>
      <arg name="request_id" type="s" direction="in"/>
      <arg name="force" type="b" direction="in"/>
    </method>
    <method name="Reopen">
      <arg name="ref" type="s" direction="in"/>
      <arg name="dir" type="s" direction="in"/>
      <arg name="session" type="s" direction="out"/>
    </method>
    <method name="Forget">
      <arg name="ref" type="s" direction="in"/>
    </method>
    <method name="SetRecording">
      <arg name="ref" type="s" direction="in"/>
      <arg name="on" type="b" direction="in"/>
    </method>
    <method name="Attach">
      <arg name="ref" type="s" direction="in"/>
      <arg name="options" type="s" direction="in"/>
      <arg name="terminal" type="h" direction="in"/>
      <arg name="attachment" type="s" direction="out"/>
    </method>
    <method name="Outcome">
      <arg name="attachment" type="s" direction="in"/>
      <arg name="outcome" type="s" direction="out"/>
    </method>
    <method name="Panes">
      <arg name="ref" type="s" direction="in"/>
      <arg name="panes" type="s" direction="out"/>
    </method>
    <method name="ChangePanes">
      <arg name="ref" type="s" direction="in"/>
      <arg name="action" type="s" direction="in"/>
      <arg name="pane" type="s" direction="in"/>
    </method>
    <method name="ResizePane">
      <arg name="ref" type="s" direction="in"/>
      <arg name="pane" type="s" direction="in"/>
      <arg name="cols" type="x" direction="in"/>
      <arg name="rows" type="x" direction="in"/>
    </method>
    <method name="Suggest">
      <arg name="typing" type="s" direction="in"/>
      <arg name="suggestions" type="s" direction="out"/>
    </method>
    <method name="History">
      <arg name="ref" type="s" direction="in"/>
      <arg name="pane" type="s" direction="in"/>
      <arg name="file" type="h" direction="in"/>
    </method>
    <method name="StyledRows">
      <arg name="ref" type="s" direction="in"/>
      <arg name="pane" type="s" direction="in"/>
      <arg name="scrolled" type="x" direction="in"/>
      <arg name="first" type="x" direction="in"/>
      <arg name="count" type="x" direction="in"/>
      <arg name="file" type="h" direction="in"/>
    </method>
    <method name="Audit">
      <arg name="limit" type="x" direction="in"/>
      <arg name="entries" type="s" direction="out"/>
    </method>
    <method name="Node">
      <arg name="node" type="s" direction="out"/>
    </method>
    <method name="Folder">
      <arg name="path" type="s" direction="in"/>
      <arg name="folder" type="s" direction="out"/>
    </method>
    <method name="MakeFolder">
      <arg name="parent" type="s" direction="in"/>
      <arg name="name" type="s" direction="in"/>
      <arg name="folder" type="s" direction="out"/>
    </method>
    <method name="Files">
      <arg name="request" type="s" direction="in"/>
      <arg name="list" type="s" direction="out"/>
    </method>
    <method name="ViewFile">
      <arg name="ref" type="s" direction="in"/>
      <arg name="path" type="s" direction="in"/>
      <arg name="file" type="h" direction="in"/>
    </method>
    <method name="Upload">
      <arg name="request" type="s" direction="in"/>
      <arg name="socket" type="h" direction="in"/>
    </method>
    <method name="Download">
      <arg name="ref" type="s" direction="in"/>
      <arg name="path" type="s" direction="in"/>
      <arg name="socket" type="h" direction="in"/>
      <arg name="file" type="s" direction="out"/>
    </method>
    <method name="Clone">
      <arg name="request" type="s" direction="in"/>
      <arg name="socket" type="h" direction="in"/>
    </method>
    <method name="SSHKey">
      <arg name="key" type="s" direction="out"/>
    </method>
    <method name="MakeSSHKey">
      <arg name="key" type="s" direction="out"/>
    </method>
    <method name="Settings">
      <arg name="settings" type="s" direction="out"/>
    </method>
    <method name="SetSkipWelcome">
      <arg name="skip" type="b" direction="in"/>
    </method>
    <method name="SetFontSize">
      <arg name="size" type="d" direction="in"/>
    </method>
    <method name="SetComfort">
      <arg name="change" type="s" direction="in"/>
    </method>
    <method name="Setup">
      <arg name="recheck" type="b" direction="in"/>
      <arg name="steps" type="s" direction="out"/>
    </method>
    <method name="StepForm">
      <arg name="id" type="s" direction="in"/>
      <arg name="form" type="s" direction="out"/>
    </method>
    <method name="StartStep">
      <arg name="id" type="s" direction="in"/>
      <arg name="answers" type="s" direction="in"/>
      <arg name="ticket" type="s" direction="out"/>
    </method>
    <method name="StepOutcome">
      <arg name="id" type="s" direction="in"/>
      <arg name="ticket" type="s" direction="in"/>
      <arg name="step" type="s" direction="out"/>
    </method>
    <method name="SkipStep">
      <arg name="id" type="s" direction="in"/>
    </method>
    <method name="CancelStep">
      <arg name="id" type="s" direction="in"/>
    </method>
    <method name="ResetSetup">
      <arg name="mode" type="s" direction="in"/>
      <arg name="reset" type="s" direction="out"/>
    </method>
    <method name="Toolchains">
      <arg name="toolchains" type="s" direction="out"/>
    </method>
    <method name="AgentStatus">
      <arg name="agent" type="s" direction="out"/>
    </method>
    <method name="StartAgent">
      <arg name="request" type="s" direction="in"/>
      <arg name="session" type="s" direction="out"/>
    </method>
    <method name="Diagnose">
      <arg name="findings" type="s" direction="out"/>
    </method>
    <method name="Usage">
      <arg name="request" type="s" direction="in"/>
      <arg name="usage" type="s" direction="out"/>
    </method>
    <method name="AgentEvent">
      <arg name="event" type="s" direction="in"/>
      <arg name="consents" type="s" direction="out"/>
    </method>
    <method name="Asks">
      <arg name="asks" type="s" direction="out"/>
    </method>
    <method name="AnswerAsk">
      <arg name="id" type="s" direction="in"/>
      <arg name="answer" type="s" direction="in"/>
    </method>
    <method name="Say">
      <arg name="ref" type="s" direction="in"/>
      <arg name="prompt" type="s" direction="in"/>
    </method>
    <method name="StopTurn">
      <arg name="ref" type="s" direction="in"/>
    </method>
    <method name="Chat">
      <arg name="request" type="s" direction="in"/>
      <arg name="chat" type="s" direction="out"/>
    </method>
    <method name="RefreshAllowances"/>
    <method name="Notifications">
      <arg name="notifications" type="s" direction="out"/>
    </method>
    <method name="SetNotifications">
      <arg name="request" type="s" direction="in"/>
      <arg name="notifications" type="s" direction="out"/>
    </method>
    <method name="SendTestNotification"/>
    <method name="Looking">
      <arg name="looking" type="s" direction="in"/>
    </method>
    <method name="Handoff">
      <arg name="ref" type="s" direction="in"/>
      <arg name="account" type="s" direction="in"/>
    </method>
    <method name="ResumeConversation">
      <arg name="ref" type="s" direction="in"/>
      <arg name="session" type="s" direction="out"/>
    </method>
    <method name="AddAccount">
      <arg name="id" type="s" direction="in"/>
    </method>
    <method name="RemoveAccount">
      <arg name="id" type="s" direction="in"/>
    </method>
    <method name="SetPrice">
      <arg name="model" type="s" direction="in"/>
      <arg name="price" type="s" direction="in"/>
    </method>
    <method name="RemovePrice">
      <arg name="model" type="s" direction="in"/>
    </method>
    <method name="Consent">
      <arg name="question" type="s" direction="in"/>
      <arg name="yes" type="b" direction="in"/>
    </method>
    <method name="Runs">
      <arg name="finished" type="x" direction="in"/>
      <arg name="runs" type="s" direction="out"/>
    </method>
    <method name="Run">
      <arg name="ref" type="s" direction="in"/>
      <arg name="run" type="s" direction="out"/>
    </method>
    <method name="StartRun">
      <arg name="request" type="s" direction="in"/>
      <arg name="run" type="s" direction="out"/>
    </method>
    <method name="ActOnRun">
      <arg name="ref" type="s" direction="in"/>
      <arg name="action" type="s" direction="in"/>
      <arg name="run" type="s" direction="out"/>
    </method>
    <method name="RunEvidence">
      <arg name="ref" type="s" direction="in"/>
      <arg name="digest" type="s" direction="in"/>
      <arg name="file" type="h" direction="in"/>
    </method>
    <method name="Change">
      <arg name="request" type="s" direction="in"/>
      <arg name="change" type="s" direction="out"/>
    </method>
    <method name="Diff">
      <arg name="request" type="s" direction="in"/>
      <arg name="page" type="s" direction="out"/>
    </method>
    <method name="ChangedImage">
      <arg name="request" type="s" direction="in"/>
      <arg name="file" type="h" direction="in"/>
    </method>
    <method name="Comments">
      <arg name="subject" type="s" direction="in"/>
      <arg name="comments" type="s" direction="out"/>
    </method>
    <method name="AddComment">
      <arg name="request" type="s" direction="in"/>
      <arg name="comment" type="s" direction="out"/>
    </method>
    <method name="EditComment">
      <arg name="subject" type="s" direction="in"/>
      <arg name="id" type="s" direction="in"/>
      <arg name="text" type="s" direction="in"/>
    </method>
    <method name="RemoveComment">
      <arg name="subject" type="s" direction="in"/>
      <arg name="id" type="s" direction="in"/>
    </method>
    <method name="SendComments">
      <arg name="request" type="s" direction="in"/>
    </method>
    <method name="PreviewUndo">
      <arg name="request" type="s" direction="in"/>
      <arg name="preview" type="s" direction="out"/>
    </method>
    <method name="Undo">
      <arg name="request" type="s" direction="in"/>
      <arg name="done" type="s" direction="out"/>
    </method>
    <method name="PreviewCommit">
      <arg name="request" type="s" direction="in"/>
      <arg name="preview" type="s" direction="out"/>
    </method>
    <method name="Commit">
      <arg name="request" type="s" direction="in"/>
      <arg name="done" type="s" direction="out"/>
    </method>
    <method name="BeforePrompt">
      <arg name="session" type="s" direction="in"/>
      <arg name="pane" type="s" direction="in"/>
      <arg name="note" type="s" direction="out"/>
    </method>
    <method name="RunGraph">
      <arg name="ref" type="s" direction="in"/>
      <arg name="rescan" type="b" direction="in"/>
      <arg name="whole" type="b" direction="in"/>
      <arg name="graph" type="s" direction="out"/>
    </method>
    <method name="DiagnoseRun">
      <arg name="ref" type="s" direction="in"/>
      <arg name="diagnosis" type="s" direction="out"/>
    </method>
    <method name="Project">
      <arg name="dir" type="s" direction="in"/>
      <arg name="project" type="s" direction="out"/>
    </method>
    <method name="FirstCommit">
      <arg name="dir" type="s" direction="in"/>
      <arg name="project" type="s" direction="out"/>
    </method>
    <method name="Apps">
      <arg name="apps" type="s" direction="out"/>
    </method>
    <method name="App">
      <arg name="dir" type="s" direction="in"/>
      <arg name="app" type="s" direction="out"/>
    </method>
    <method name="NewApp">
      <arg name="request" type="s" direction="in"/>
      <arg name="app" type="s" direction="out"/>
    </method>
    <method name="CheckApp">
      <arg name="dir" type="s" direction="in"/>
    </method>
    <method name="PreviewApp">
      <arg name="dir" type="s" direction="in"/>
      <arg name="on" type="b" direction="in"/>
      <arg name="app" type="s" direction="out"/>
    </method>
    <method name="AppScreenshot">
      <arg name="dir" type="s" direction="in"/>
      <arg name="name" type="s" direction="in"/>
      <arg name="file" type="h" direction="in"/>
    </method>
    <method name="AppBundle">
      <arg name="dir" type="s" direction="in"/>
      <arg name="file" type="h" direction="in"/>
    </method>
    <method name="ViewApp">
      <arg name="dir" type="s" direction="in"/>
      <arg name="socket" type="h" direction="in"/>
    </method>
    <method name="Contribute">
      <arg name="request" type="s" direction="in"/>
      <arg name="result" type="s" direction="out"/>
    </method>
    <method name="Skills">
      <arg name="action" type="s" direction="in"/>
      <arg name="skills" type="s" direction="out"/>
    </method>
    <method name="Backup">
      <arg name="status" type="s" direction="out"/>
    </method>
    <method name="StartBackupJob">
      <arg name="request" type="s" direction="in"/>
      <arg name="id" type="s" direction="out"/>
    </method>
    <method name="BackupJob">
      <arg name="id" type="s" direction="in"/>
      <arg name="job" type="s" direction="out"/>
    </method>
    <method name="CancelBackupJob">
      <arg name="id" type="s" direction="in"/>
    </method>
    <method name="TurnOffBackup"/>
    <method name="Draft">
      <arg name="ref" type="s" direction="in"/>
      <arg name="draft" type="s" direction="out"/>
    </method>
    <method name="SetDraft">
      <arg name="ref" type="s" direction="in"/>
      <arg name="draft" type="s" direction="in"/>
    </method>
    <method name="Phrases">
      <arg name="ref" type="s" direction="in"/>
      <arg name="phrases" type="s" direction="out"/>
    </method>
    <method name="SetSnippet">
      <arg name="text" type="s" direction="in"/>
      <arg name="saved" type="b" direction="in"/>
    </method>
    <method name="Disk">
      <arg name="disk" type="s" direction="out"/>
    </method>
    <method name="ResumePaused"/>
    <method name="DiagnosisReport">
      <arg name="request" type="s" direction="in"/>
      <arg name="report" type="s" direction="out"/>
    </method>
    <method name="StartDiagnosis">
      <arg name="request" type="s" direction="in"/>
      <arg name="session" type="s" direction="out"/>
    </method>
    <method name="WatchUsage">
      <arg name="on" type="b" direction="in"/>
    </method>
    <method name="Status">
      <arg name="status" type="s" direction="out"/>
    </method>
    <method name="Stop"/>
    <signal name="Changed"/>
    <signal name="Streamed"/>
  </interface>
  <interface name="org.freedesktop.DBus.Introspectable">
    <method name="Introspect">
      <arg name="xml" type="s" direction="out"/>
    </method>
  </interface>
</node>
