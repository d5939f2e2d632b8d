<!DOCTYPE node PUBLIC "-//freedesktop//DTD D-BUS Object Introspection 1.0//EN"
 "http://www.freedesktop.org/standards/dbus/1.0/introspect.dtd">
<node>
  <interface name="org.archipelago.Terminal1.Owner">
    <method name="State">
      <arg name="lock" type="s" direction="out"/>
    </method>
    <method name="Status">
      <arg name="status" type="s" direction="out"/>
    </method>
    <method name="Unlock">
      <arg name="proof" type="s" direction="in"/>
      <arg name="secret" type="s" direction="in"/>
    </method>
    <method name="UnlockRemote">
      <arg name="proof" type="s" direction="in"/>
      <arg name="secret" type="s" direction="in"/>
      <arg name="address" type="s" direction="in"/>
    </method>
    <method name="Lock"/>
    <method name="LockAll"/>
    <method name="SetPassphrase">
      <arg name="passphrase" type="s" direction="in"/>
    </method>
    <method name="SetTimers">
      <arg name="lock_minutes" type="x" direction="in"/>
      <arg name="blank_minutes" type="x" direction="in"/>
    </method>
    <method name="SetShowWaiting">
      <arg name="show" type="b" direction="in"/>
    </method>
    <method name="SetKeyboard">
      <arg name="layout" type="s" direction="in"/>
    </method>
    <signal name="Changed"/>
  </interface>
  <interface name="org.archipelago.Terminal1.System">
    <method name="Perform">
      <arg name="operation" type="s" direction="in"/>
      <arg name="arguments" type="as" direction="in"/>
      <arg name="result" type="s" direction="out"/>
    </method>
  </interface>
  <interface name="org.freedesktop.DBus.Introspectable">
    <method name="Introspect">
      <arg name="xml" type="s" direction="out"/>
    </method>
  </interface>
</node>
