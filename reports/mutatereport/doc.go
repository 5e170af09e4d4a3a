// Package mutatereport writes what mutate found as text, JUnit XML or Stryker's JSON.
package mutatereport
