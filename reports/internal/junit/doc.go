// Package junit writes JUnit XML.
package junit
